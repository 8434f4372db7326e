//! The least distance between two items, beside parry3d's `distance` between the same triangles.
//!
//! parry3d gets each item as one mesh, baked to f32 and indexed ahead. It does not say where the
//! nearest points are, nor whether one item is inside the other.

use anyhow::{Result, ensure};
use parry3d::math::Pose;
use parry3d::shape::TriMesh;
use snappick::glam::DVec3;
use snappick::{ItemId, Measure, Ruler};
use snappick_benches::Building;
use snappick_testkit::{Random, percentile};

use crate::args::Workload;
use crate::peers::{index_with_parry, triangles_by_item};
use crate::table::Goal::AtMost;
use crate::table::{Table, median, on_one_thread, timed};

const PAIRS: usize = 1000;
/// A neighbour is the nearest of so many items, by their centroids.
const CANDIDATES: usize = 200;

struct Item {
    id: ItemId,
    middle: DVec3,
    mesh: TriMesh,
}

pub(crate) fn run(building: &Building, workload: &Workload, table: &mut Table) -> Result<()> {
    let item = |(id, triangles): (ItemId, Vec<[DVec3; 3]>)| {
        let corners = triangles.as_flattened();
        let in_f32 = Vec::from_iter(corners.iter().map(|corner| corner.as_vec3().to_array()));
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        Ok(Item { id, middle, mesh: index_with_parry(&in_f32).0? })
    };
    let items: Vec<Item> =
        triangles_by_item(&building.scene).into_iter().map(item).collect::<Result<_>>()?;
    let (ruler, random) = (Ruler::new(&building.scene), &mut Random(workload.seed));
    for (name, candidates) in [("any two items", 1), ("neighbours", CANDIDATES)] {
        let pairs = Vec::from_iter((0..PAIRS).filter_map(|_| pair(&items, candidates, random)));
        on_one_thread(|| race(name, &ruler, &pairs, table))?;
    }
    Ok(())
}

/// An item, and the nearest of some others.
fn pair<'a>(items: &'a [Item], candidates: usize, random: &mut Random) -> Option<[&'a Item; 2]> {
    let first = random.pick(items);
    let others = (0..candidates).map(|_| random.pick(items)).filter(|other| other.id != first.id);
    let distance = |other: &Item| other.middle.distance(first.middle);
    Some([first, others.min_by(|a, b| distance(a).total_cmp(&distance(b)))?])
}

/// They take turns, so that a slow spell is shared. A pair's time is the median of five.
fn race(name: &str, ruler: &Ruler, pairs: &[[&Item; 2]], table: &mut Table) -> Result<()> {
    let (mut ours, mut theirs, mut agreed) = (Vec::new(), Vec::new(), 0);
    for [first, second] in pairs {
        let by_us = || ruler.measure(Measure::Least, [first.id, second.id]);
        let by_parry = || {
            parry3d::query::distance(&Pose::IDENTITY, &first.mesh, &Pose::IDENTITY, &second.mesh)
        };
        agreed += usize::from((by_us()?.value - f64::from(by_parry()?.distance)).abs() < 1e-3);
        let rounds = [(); 5].map(|()| [timed(by_us).1, timed(by_parry).1]);
        ours.push(median(&rounds.map(|round| round[0])));
        theirs.push(median(&rounds.map(|round| round[1])));
    }
    ensure!(agreed * 100 >= pairs.len() * 95, "parry3d sees another scene");
    for (figure, share) in [("median", 0.5), ("p99", 0.99), ("max", 1.0)] {
        let name = format!("Least distance / parry3d's, {name}, {figure}");
        table.ratio(&name, percentile(&ours, share), percentile(&theirs, share), AtMost(1.0));
    }
    let [ours, theirs] = [ours, theirs].map(|micros| micros.iter().sum());
    table.ratio(&format!("Least distance / parry3d's, {name}, in all"), ours, theirs, AtMost(1.0));
    Ok(())
}
