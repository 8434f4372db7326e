//! The section's profile: the caps of solids, and the outlines of all that is cut.

use snappick::glam::{DVec3, Vec3};
use snappick::{Cap, Filter, Plane, Scene, View};

/// The largest first. Where two overlap, as a beam's and its bar's do, the smaller is picked, so it
/// must be drawn last.
pub(crate) fn caps(scene: &Scene, view: &View) -> Vec<Cap> {
    let mut caps = scene.caps(view, &Filter::default());
    caps.sort_by_cached_key(|cap| {
        let areas = cap.triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).length());
        // The bits of floats that are not negative sort as the floats do.
        std::cmp::Reverse(areas.fold(0.0, |sum: f64, area| sum + area).to_bits())
    });
    caps
}

/// Where triangles cross a plane. A mesh that is not closed has no cap, and many doors and windows
/// are not. Seen edge on in a plan, they would vanish without this.
pub(crate) fn outlines(scene: &Scene, view: &View, plane: &Plane) -> Vec<[DVec3; 2]> {
    let mut segments = Vec::new();
    for (model, _) in scene.models() {
        let world_from_model = scene.transform(model).unwrap_or_default();
        for drawn in scene.drawn(model, view) {
            let (mesh, world_from_mesh) =
                (drawn.instance.mesh(), world_from_model * drawn.model_from_mesh);
            let corners = mesh.bounds().transformed(&world_from_mesh).corners();
            let kept = corners.iter().filter(|corner| plane.distance(**corner) > 0.0).count();
            if kept == 0 || kept == corners.len() {
                continue;
            }
            segments.extend(mesh.primitives().filter_map(|(_, vertices)| {
                let place = |vertex: Vec3| world_from_mesh.transform_point3(vertex.into());
                crossing(vertices.as_array()?.map(place), plane)
            }));
        }
    }
    segments
}

fn crossing([a, b, c]: [DVec3; 3], plane: &Plane) -> Option<[DVec3; 2]> {
    let mut ends = [[a, b], [b, c], [c, a]].into_iter().filter_map(|[from, to]| {
        let [start, end] = [from, to].map(|corner| plane.distance(corner));
        ((start > 0.0) != (end > 0.0)).then(|| from.lerp(to, start / (start - end)))
    });
    Some([ends.next()?, ends.next()?])
}
