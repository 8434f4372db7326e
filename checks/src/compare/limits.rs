//! What the sums over all views must reach.

use super::judge::Tally;
use super::table::ALL_CLASSES;

/// In percent, of snaps on real models.
const MIN_SNAPS: f64 = 99.0;
/// In percent, of the items in the GPU's attachments.
const MIN_RAW_ITEMS: f64 = 99.9;
const MAX_MEDIAN_MM: f64 = 0.001;
const MAX_RAW_MEDIAN_MM: f64 = 0.09;

/// How a row falls short. `min_picks` is in percent.
pub(super) fn faults(question: &str, answer: &str, tally: &Tally, min_picks: f64) -> Vec<String> {
    let (min_percent, max_median_mm) = match (question, answer) {
        ("items", "raw") => (MIN_RAW_ITEMS, f64::INFINITY),
        // Their items have the row above.
        ("picks", "raw") => (0.0, MAX_RAW_MEDIAN_MM),
        (_, "raw") => return Vec::new(),
        ("picks" | "two-sided", _) => (min_picks, MAX_MEDIAN_MM),
        ("lod", _) => (min_picks, f64::INFINITY),
        ("snaps", _) => (MIN_SNAPS, f64::INFINITY),
        ("radii", _) => (95.0, f64::INFINITY),
        // Snaps on parts that were tessellated from a B-rep, against that.
        (ALL_CLASSES, _) => (96.0, f64::INFINITY),
        ("· corner" | "· sharp" | "· circle" | "· smooth", _) => (99.0, f64::INFINITY),
        ("· arc", _) => (95.0, f64::INFINITY),
        ("· shallow", _) => (90.0, f64::INFINITY),
        ("· tangent" | "· arc_q14", _) => (80.0, f64::INFINITY),
        // Any other class counts only towards all of them.
        (class, _) if class.starts_with('·') => return Vec::new(),
        _ => (100.0, f64::INFINITY),
    };
    let (percent, median_mm, mut faults) = (tally.percent(), tally.error_mm(0.5), Vec::new());
    if percent < min_percent {
        let (right, total) = (tally.right(), tally.total);
        faults.push(format!(
            "{question} on {answer}: {right} of {total} right, under {min_percent} %"
        ));
    }
    if median_mm >= max_median_mm {
        faults.push(format!(
            "{question} on {answer}: a median of {median_mm} mm, over {max_median_mm}"
        ));
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(question: &str, answer: &str, wrong: usize) -> bool {
        let disagreements = vec![String::new(); wrong];
        let tally = Tally { total: 10_000, disagreements, ..Tally::default() };
        faults(question, answer, &tally, 0.0).is_empty()
    }

    #[test]
    fn one_raw_item_in_a_thousand_may_be_wrong() {
        assert_eq!([10, 11].map(|wrong| passes("items", "raw", wrong)), [true, false]);
    }

    #[test]
    fn each_class_has_its_limit() {
        for (class, allowed) in [
            ("· smooth", 100),
            ("· tangent", 2000),
            ("radii", 500),
            ("measures", 0),
            (ALL_CLASSES, 400),
        ] {
            assert_eq!(
                [allowed, allowed + 1].map(|wrong| passes(class, "cpu", wrong)),
                [true, false]
            );
        }
    }

    #[test]
    fn the_engines_may_never_differ() {
        for row in ["plain", "2-sided", "lod"] {
            assert_eq!([0, 1].map(|wrong| passes("same item", row, wrong)), [true, false]);
        }
    }
}
