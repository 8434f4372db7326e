//! The grid that some points were rounded to, told from the points themselves.

use glam::DVec3;

/// With fewer gaps, the least may be a dimension of the part.
const MIN_TESTED_GAPS: usize = 12;
/// The least gap of a small part is up to so many steps.
const MAX_STEPS_IN_LEAST_GAP: u32 = 512;
/// Each of those numbers is a guess, so a wrong one must pass as seldom as this.
const MAX_CHANCE: f64 = 1e-9;
/// In roundings. Any gap is nearly a whole number of smaller steps.
const MIN_GUESS_ROUNDINGS: f64 = 4.0;

/// The step of a grid along the axes on which all the points lie, each to within `rounding`.
///
/// Among many points some are a single step apart along an axis, so it is the least gap, if the others
/// are whole numbers of that.
pub fn step(points: &[DVec3], rounding: f64) -> Option<f64> {
    divide(&gaps(points), 1.0, rounding).map(|(step, _)| step)
}

/// Likewise for a grid no coarser than `max_step`, which few points may be too far apart to show. So
/// the least gap is also tried as two steps, as three, and so on.
pub(crate) fn fine_step(points: &[DVec3], rounding: f64, max_step: f64) -> Option<f64> {
    let gaps = gaps(points);
    if *gaps.first()? > f64::from(MAX_STEPS_IN_LEAST_GAP) * max_step {
        return None;
    }
    let guess = |steps: u32| {
        let (step, chance) = divide(&gaps, steps.into(), rounding)?;
        (steps == 1 || chance <= MAX_CHANCE).then_some(step)
    };
    let most_steps = (gaps[0] / (MIN_GUESS_ROUNDINGS * rounding)) as u32;
    (1..=most_steps.clamp(1, MAX_STEPS_IN_LEAST_GAP))
        .find_map(guess)
        .filter(|&step| step <= max_step)
}

/// The step of which the first gap is so many and the others are whole numbers, and the chance that
/// any gaps would be. Each gap that is counted makes the step truer for the next, longer one.
fn divide(gaps: &[f64], steps_in_first: f64, rounding: f64) -> Option<(f64, f64)> {
    let (mut step, mut counted) = (gaps.first()? / steps_in_first, steps_in_first);
    let (mut tested, mut chance) = (0, 1.0);
    for &[shorter, gap] in gaps.array_windows() {
        let count = (gap / step).round();
        let slack = rounding * (1.0 + count / counted);
        // Past here the step is too rough to count by.
        if slack > step / 4.0 && count > counted {
            break;
        }
        let slack = slack.min(step / 4.0);
        if (gap - count * step).abs() > slack {
            return None;
        }
        // A gap that only repeats the last one tests nothing new.
        if gap - shorter > step / 2.0 {
            chance *= 2.0 * slack / step;
        }
        (step, counted) = ((step * counted + gap) / (counted + count), counted + count);
        tested += 1;
    }
    (tested >= MIN_TESTED_GAPS).then_some((step, chance))
}

/// Between the coordinates that follow each other along each axis, the shortest first.
pub fn gaps(points: &[DVec3]) -> Vec<f64> {
    let mut gaps = Vec::new();
    for axis in 0..3 {
        let mut values: Vec<f64> = points.iter().map(|point| point[axis]).collect();
        values.sort_unstable_by(f64::total_cmp);
        gaps.extend(values.array_windows().map(|[low, high]| high - low).filter(|&gap| gap > 0.0));
    }
    gaps.sort_unstable_by(f64::total_cmp);
    gaps
}
