//! Whether a finely tessellated surface hides a box, told without looking at its triangles.
//!
//! Count how often the way from the eye to a point enters the surface's front, less how often it
//! enters its back. This *winding number* changes only where the way passes over an open border, or
//! the point through the surface. If neither can happen within the box, one ray counts for all of it.

use pick_core::{Ray, Window};
use pick_geometry::Block;
use pick_geometry::bvh::{Beam, Branch, Next, Probe};
use pick_geometry::tolerance::OCCLUSION_RANGE_PX;
use pick_geometry::winding::each_crossing;

use super::budget::{Budget, Work};
use super::placed::Placed;

/// Whether an instance surely hides what a window shows of a box in the world. `ray` passes through
/// the window and ends in the box.
pub fn sheet_hides(
    sheet: &Placed<'_>,
    block: &Block,
    window: &Window<'_>,
    ray: &Ray,
    budget: &Budget,
) -> bool {
    let Some(parts) = sheet.mesh().parts().filter(|_| !sheet.is_masked()) else { return false };
    let view = window.view();
    let (mesh_from_world, tree) = (sheet.world_from_mesh().inverse(), &sheet.mesh().tree);
    let beam = Beam::of(window).transformed(&mesh_from_world);
    let bounds = block.bounds();
    let far =
        bounds.corners().map(|corner| view.depth_of(corner)).into_iter().fold(f64::MIN, f64::max);
    let flush = 2.0 * OCCLUSION_RANGE_PX[1] * view.world_per_px(far);
    let in_mesh = bounds.grown(flush).transformed(&mesh_from_world);
    let start = if view.is_perspective() { 0.0 } else { f64::NEG_INFINITY };

    budget.spend(Work::Ray, 2);
    let is_cut = || {
        let near = window.depth_range()[0] + flush;
        sheet.clip_of_box().is_none_or(|clip| !clip.is_empty())
            || tree.meets(&beam, [start, near], |_| true)
    };
    let touches = || {
        let flow = tree.descend(&beam, [start, far + flush], |branch| {
            budget.spend(Work::Branch, 1);
            let own = match branch {
                Branch::Node(own) if own.bounds().overlaps(&in_mesh) => return Next::Onward,
                Branch::Node(_) => return Next::Skip,
                Branch::Leaf(run) => sheet.mesh().traceable().bounds(run.map(|index| index as u32)),
            };
            if own.overlaps(&in_mesh) { Next::Stop } else { Next::Onward }
        });
        flow.is_break()
    };
    !parts.open.meets(&beam, [start, far], |_| true)
        && !is_cut()
        && winding(sheet, ray).is_some_and(|count| count > 0 || count < 0 && sheet.is_two_sided())
        && !touches()
}

/// `None` if the ray passes exactly through a side, which would count twice.
fn winding(sheet: &Placed<'_>, ray: &Ray) -> Option<i32> {
    let (line, mut count) = (sheet.line_in_mesh(ray.origin(), ray.direction()), Some(0));
    each_crossing(sheet.triangles(), &sheet.mesh().tree, &line, ray.range(), |_, met| {
        let sure = count.filter(|_| met.barycentrics.min_element() > 0.0);
        count = sure.map(|count| if met.is_back { count - 1 } else { count + 1 });
    });
    count
}
