//! A picture of each measure.

use anyhow::{Context, Result, bail};
use snappick::{Measure, Ruler, SnapMode, Spot};

use super::Picture;
use super::canvas::{ANSWER, GIVEN};
use super::subjects::{Point, Subject, aim};

pub(super) fn all() -> Result<Vec<Picture>> {
    Measure::ALL.iter().map(|&measure| picture(measure).context(measure.name())).collect()
}

/// What it is taken of: a scene, the mode of its snaps, and where those are aimed.
fn setup(measure: Measure) -> Result<(Subject, SnapMode, &'static [Point])> {
    use SnapMode::{Edge, Face, Vertex};
    Ok(match measure {
        Measure::Distance => (Subject::wedge(), Vertex, &[[-2.0, 0.0, 1.0], [0.0, 2.2, 1.0]]),
        Measure::Length => (Subject::wedge(), Edge, &[[-1.0, 2.2, 1.0], [1.0, 1.6, 1.0]]),
        Measure::Radius => (Subject::column(), Edge, &[[1.49, 2.0, 0.4]]),
        Measure::Diameter => (Subject::column(), Face, &[[1.49, 1.0, 0.4]]),
        Measure::Angle => (Subject::wedge(), Edge, &[[-1.4, 2.2, 1.0], [1.3, 1.42, 1.0]]),
        Measure::Slope => (Subject::wedge(), Edge, &[[1.0, 1.6, 1.0]]),
        Measure::Gap => (Subject::frame(), Face, &[[2.5, 2.25, 0.2], [-1.5, 0.8, 0.2]]),
        Measure::Cover => (Subject::bar(), Face, &[[1.3, 1.2, 0.6], [-1.5, 0.5, 0.5]]),
        Measure::Clear => (Subject::frame(), Face, &[[1.0, 0.0, 0.5]]),
        Measure::Thickness => (Subject::frame(), Face, &[[-1.5, 0.9, 0.7]]),
        Measure::Area => (Subject::pipe(), Face, &[[0.0, 2.0, 1.45]]),
        Measure::Perimeter => (Subject::wedge(), Face, &[[-1.0, 0.8, 1.0]]),
        Measure::SurfaceArea => (Subject::pipe(), Face, &[[0.0, 0.6, 1.9]]),
        Measure::Volume => (Subject::wedge(), Face, &[[-1.4, 0.6, 1.0]]),
        Measure::Bounds => (Subject::pair(), Face, &[[-2.0, 1.0, 0.8]]),
        Measure::Least => (Subject::pair(), Face, &[[-2.0, 1.0, 0.8], [1.9, 1.2, 1.1]]),
        _ => bail!("it has no picture"),
    })
}

fn picture(measure: Measure) -> Result<Picture> {
    let (subject, mode, aims) = setup(measure)?;
    let snaps: Vec<Spot> = aims
        .iter()
        .map(|&at| Ok((&subject.snap(&aim(at, mode))?).into()))
        .collect::<Result<_>>()?;
    let measurement = Ruler::new(&subject.scene).measure(measure, snaps.iter().copied())?;

    let mut canvas = subject.canvas()?;
    measurement.lines.iter().for_each(|line| canvas.line(line, ANSWER));
    measurement.points.iter().for_each(|&point| canvas.dot(point, ANSWER));
    snaps.iter().filter_map(|spot| spot.point).for_each(|point| canvas.dot(point, GIVEN));
    Ok((measure.name(), canvas.to_rgba()))
}
