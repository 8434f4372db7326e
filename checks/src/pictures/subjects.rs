//! The small scenes that the pictures show, all from one camera.

use anyhow::{Context, Result};
use snappick::glam::{Affine3A, DVec2};
use snappick::{Picker, Scene, Snap, SnapHit, SnapMode, View};
use snappick_testkit::scenes::{cuboid, prism, scene_of};
use snappick_testkit::solids::{Triangles, ball, column, moved, pipe, shifted, upright};
use snappick_testkit::{Lens, LookAt};

use super::canvas::{Canvas, SIZE, viewport};

pub(super) type Point = [f64; 3];

pub(super) struct Subject {
    pub(super) scene: Scene,
    pub(super) view: View,
}

fn camera() -> LookAt {
    let lens = Lens::Orthographic(4.4);
    LookAt { lens, size: SIZE.map(f64::from), ..LookAt::new([6.0, 7.0, 12.0], [0.0, 1.0, 0.0]) }
}

/// A request with its cursor on a point.
pub(super) fn aim(point: Point, mode: SnapMode) -> Snap {
    Snap::at(Subject::cursor_on(point)).with_modes([mode])
}

impl Subject {
    pub(super) fn cursor_on(point: Point) -> DVec2 {
        camera().project(point)
    }

    fn of(items: &[Triangles]) -> Self {
        Self {
            scene: scene_of(items),
            view: View::new(camera().camera(), viewport()).expect("a usable camera"),
        }
    }

    /// A block with a sloping top.
    pub(super) fn wedge() -> Self {
        Self::of(&[prism(
            &[[-2.0, 0.0], [2.0, 0.0], [2.0, 1.0], [0.0, 2.2], [-2.0, 2.2]],
            [-1.0, 1.0],
        )])
    }

    /// So coarse that its facets show.
    pub(super) fn column() -> Self {
        Self::of(&[upright(&column(12, 1.6, [0.0, 2.0]))])
    }

    pub(super) fn pipe() -> Self {
        Self::of(&[upright(&pipe(32, [1.0, 1.9], [0.0, 2.0]))])
    }

    /// A floor, a wall on its left, and a beam over it.
    pub(super) fn frame() -> Self {
        Self::of(&[
            cuboid([-2.5, -0.3, -1.0], [2.5, 0.0, 1.0]),
            cuboid([-2.5, 0.0, -1.0], [-1.5, 2.0, 1.0]),
            cuboid([-2.5, 2.0, -0.2], [2.5, 2.5, 0.6]),
        ])
    }

    /// A post that passes through a slab. They are two items, and share no vertex.
    pub(super) fn post() -> Self {
        Self::of(&[
            cuboid([-2.2, 0.3, -1.3], [2.2, 0.6, 1.3]),
            cuboid([-0.5, -0.9, -0.5], [0.5, 2.7, 0.5]),
        ])
    }

    /// A round bar before a wall.
    pub(super) fn bar() -> Self {
        let bar = shifted(&upright(&column(12, 0.6, [0.0, 2.0])), [1.3, 0.0, 0.0]);
        Self::of(&[cuboid([-2.0, 0.0, -1.0], [-1.5, 2.0, 1.0]), bar])
    }

    /// A ball beside a tilted box.
    pub(super) fn pair() -> Self {
        let tilted = moved(&cuboid([-0.8; 3], [0.8; 3]), &Affine3A::from_rotation_z(0.6));
        Self::of(&[shifted(&tilted, [-2.0, 1.0, 0.0]), shifted(&ball(32, 1.1), [1.9, 1.2, 0.0])])
    }

    pub(super) fn canvas(&self) -> Result<Canvas> {
        Canvas::of(&self.scene, &self.view)
    }

    pub(super) fn snap(&self, snap: &Snap) -> Result<SnapHit> {
        let hit = Picker::cpu().query_blocking(&self.scene, &self.view, snap)?;
        hit.with_context(|| format!("{snap:?} has no target"))
    }
}
