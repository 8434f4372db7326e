//! Small random scenes, each with a camera.

use std::f64::consts::{FRAC_PI_2, TAU};

use snappick::glam::{DAffine3, DQuat, DVec3};
use snappick::{ItemId, ItemInfo, LocalId, Material, ModelBuilder, Scene, Target};

use super::figure::{Circle, Edge, Figure};
use super::section::Cut;
use super::shape::Shape;
use crate::{Lens, LookAt, Random};

/// Map coordinates are about this large, in metres.
const FAR_FROM_ORIGIN_M: f64 = 5e6;

/// A scene in a view, and the truth about what is drawn in it.
///
/// Each corner of a cube may hold a group: a shape, alone or standing flush on a slab, where their
/// edges cross. A group stays within 1 m of its corner, so it hides others but never touches them.
#[derive(Clone, Debug)]
pub struct Sample {
    /// One model.
    pub scene: Scene,
    /// Outside the cube, perhaps with a clip plane.
    pub camera: LookAt,
    /// Of each instance, in the world, after the cut.
    pub(super) figures: Vec<(Target, Figure)>,
    pub(super) cut: Option<Cut>,
}

impl Sample {
    /// The same for the same seed.
    pub fn new(seed: u64) -> Self {
        Self::with_cap_rings(seed, 1)
    }

    /// The same scene with so many triangles in its flat faces that its meshes are traced in parts.
    pub fn finely_meshed(seed: u64) -> Self {
        Self::with_cap_rings(seed, 66)
    }

    fn with_cap_rings(seed: u64, cap_rings: u8) -> Self {
        let random = &mut Random(seed);
        let mut dice = Dice { is_square: random.chance(0.25), cap_rings, random };
        let units_per_m = *dice.random.pick(&[1.0, 1.0, 1.0, 1000.0]);
        let site = dice.site();
        let camera = dice.camera(units_per_m).moved(&site);
        let world_from_model = site * DAffine3::from_scale(DVec3::splat(units_per_m));
        let cut = (camera.clip_planes.first())
            .map(|&[x, y, z, offset]| Cut { normal: DVec3::new(x, y, z), offset });

        let (mut builder, mut figures) = (ModelBuilder::new(), Vec::new());
        for (id, (shape, model_from_mesh)) in (0..).map(LocalId).zip(dice.instances()) {
            let two_sided = dice.random.chance(0.4);
            let material = Material::default().with_two_sided(two_sided);
            let item = builder.add_item(id, ItemInfo::default());
            builder
                .add_instance(item, &shape.mesh, model_from_mesh, material)
                .expect("a usable transform");
            let whole = shape.figure.placed(&(world_from_model * model_from_mesh));
            figures.push((id, cut.map(|cut| cut.apply(&whole)).unwrap_or(whole)));
        }
        let mut scene = Scene::new();
        let model = scene.add_model(builder.build());
        scene.set_transform(model, world_from_model).expect("a usable transform");
        let named = |(id, figure)| (ItemId::new(model, id).into(), figure);
        Self { scene, camera, figures: figures.into_iter().map(named).collect(), cut }
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = (Target, &Edge)> {
        self.figures.iter().flat_map(|(item, figure)| figure.edges.iter().map(|edge| (*item, edge)))
    }

    pub(super) fn circles(&self) -> impl Iterator<Item = (Target, &Circle)> {
        self.figures.iter().flat_map(|(item, figure)| figure.circles.iter().map(|one| (*item, one)))
    }
}

/// The random choices of one scene.
struct Dice<'a> {
    random: &'a mut Random,
    /// Whether all is at right angles, as in a plan: faces are seen edge on, and silhouettes coincide.
    is_square: bool,
    cap_rings: u8,
}

impl Dice<'_> {
    fn angle(&mut self) -> f64 {
        let any = self.random.between(0.0, TAU);
        if self.is_square { (any / FRAC_PI_2).floor() * FRAC_PI_2 } else { any }
    }

    fn turn(&mut self) -> DQuat {
        DQuat::from_rotation_z(self.angle())
            * DQuat::from_rotation_x(self.angle())
            * DQuat::from_rotation_z(self.angle())
    }

    /// A rigid move of the model and the camera together.
    fn site(&mut self) -> DAffine3 {
        if self.random.chance(0.5) {
            return DAffine3::IDENTITY;
        }
        let turn = DQuat::from_scaled_axis(self.random.point(3.0));
        let reach = *self.random.pick(&[10.0, FAR_FROM_ORIGIN_M]);
        DAffine3::from_rotation_translation(turn, self.random.point(reach))
    }

    fn camera(&mut self, units_per_m: f64) -> LookAt {
        let (turn, target) = (self.turn(), self.random.point(0.5) * units_per_m);
        let distance = *self.random.pick(&[4.5, 7.0, 12.0, 60.0]) * units_per_m;
        let height = self.random.between(3.0, 9.0) * units_per_m;
        let lens = if self.random.chance(if self.is_square { 0.7 } else { 0.3 }) {
            Lens::Orthographic(height)
        } else {
            Lens::Perspective(2.0 * (height / 2.0 / distance).atan().to_degrees())
        };
        let mut clip_planes = Vec::new();
        if self.random.chance(0.35) {
            let offset = self.random.between(0.4, 1.4) * units_per_m;
            clip_planes.push((self.turn() * DVec3::Z).extend(offset).to_array());
        }
        LookAt {
            eye: target + turn * DVec3::Z * distance,
            target,
            up: turn * DVec3::Y,
            lens,
            near: 0.1 * units_per_m,
            far: 100.0 * units_per_m,
            size: *self.random.pick(&[[320.0, 240.0], [801.0, 600.0]]),
            clip_planes,
        }
    }

    /// Shapes with their places in the model. There are few shapes, so that instances share meshes.
    fn instances(&mut self) -> Vec<(Shape, DAffine3)> {
        let shapes = [(); 4].map(|()| Shape::random(self.random, self.cap_rings));
        let slab = Shape::cuboid(self.cap_rings);
        let mut instances = Vec::new();
        for corner in 0..8 {
            if corner > 0 && self.random.chance(0.2) {
                continue;
            }
            let middle = [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
            let model_from_group = DAffine3::from_rotation_translation(self.turn(), middle.into());
            let shape = self.random.pick(&shapes);
            instances.push((shape.clone(), model_from_group * self.above(shape)));
            if self.random.chance(0.6) {
                instances.push((slab.clone(), model_from_group * self.below()));
            }
        }
        instances
    }

    /// Stands a shape on z = 0, perhaps mirrored.
    fn above(&mut self, shape: &Shape) -> DAffine3 {
        let [width, length] = [(); 2].map(|()| self.random.between(0.35, 0.75));
        let scale = if shape.may_stretch {
            DVec3::new(width, length, self.random.between(0.1, 0.4))
        } else if self.random.chance(0.5) {
            DVec3::new(width, width, self.random.between(0.1, 0.4))
        } else {
            DVec3::splat(width * 0.8)
        };
        let mirror = DVec3::new(*self.random.pick(&[-1.0, 1.0]), 1.0, 1.0);
        let (turn, shift) = (DQuat::from_rotation_z(self.angle()), self.random.point(0.1));
        DAffine3::from_scale_rotation_translation(scale * mirror, turn, shift.with_z(0.0))
    }

    /// Hangs a slab under z = 0.
    fn below(&mut self) -> DAffine3 {
        let [width, length] = [(); 2].map(|()| self.random.between(0.3, 0.9));
        let thickness = self.random.between(0.01, 0.4);
        DAffine3::from_translation(DVec3::NEG_Z * thickness)
            * DAffine3::from_scale(DVec3::new(width, length, thickness))
    }
}
