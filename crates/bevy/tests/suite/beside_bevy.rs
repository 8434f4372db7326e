//! On random scenes, as they are edited at random, it hovers what Bevy's own backend does.

use bevy_asset::Handle;
use bevy_camera::Viewport;
use bevy_camera::prelude::*;
use bevy_camera::visibility::RenderLayers;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_mesh::{Mesh, Mesh3d, Meshable};
use bevy_picking::pointer::{PointerAction, PointerId};
use bevy_picking::prelude::*;
use bevy_shape::{Capsule3d, Cone, Cuboid, Rectangle, Sphere, Torus};
use bevy_transform::prelude::*;
use fastrand::Rng;

use crate::headless::{Headless, at};

const POINTERS: u64 = 60;

/// An entity and a camera, by their places in a [`RandomWorld`]'s lists.
#[derive(Debug)]
struct Hovered {
    entity: usize,
    camera: usize,
    depth: f32,
}

impl PartialEq for Hovered {
    /// Bevy finds a depth in f32.
    fn eq(&self, other: &Self) -> bool {
        (self.entity, self.camera) == (other.entity, other.camera)
            && (self.depth - other.depth).abs() < 1e-3
    }
}

/// Two of these with one seed make the same edits, whichever backend their app has.
struct RandomWorld {
    app: Headless,
    random: Rng,
    meshes: Vec<Handle<Mesh>>,
    /// Despawned ones too, so that a position here names an entity in either app.
    entities: Vec<Entity>,
    cameras: [Entity; 2],
}

impl RandomWorld {
    fn new(mut app: Headless, seed: u64) -> Self {
        let viewport = Viewport {
            physical_position: UVec2::new(450, 40),
            physical_size: UVec2::new(300, 260),
            ..Viewport::default()
        };
        let plan = OrthographicProjection { scale: 0.04, ..OrthographicProjection::default_3d() };
        let inset = app.world().spawn((
            Camera { order: 1, viewport: Some(viewport), ..Camera::default() },
            (Camera3d::default(), Projection::from(plan), RenderLayers::from_layers(&[0, 1])),
        ));
        let cameras = [inset.id(), app.camera];
        (0..POINTERS).for_each(|id| _ = app.world().spawn(PointerId::Touch(id)));
        let mut own =
            Self { app, random: Rng::with_seed(seed), meshes: vec![], entities: vec![], cameras };
        for _ in 0..6 {
            let mesh = own.mesh();
            own.meshes.push(own.app.add(mesh));
        }
        (0..40).for_each(|_| own.spawn());
        own
    }

    fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| (self.random.f32() * 2.0 - 1.0) * reach))
    }

    fn mesh(&mut self) -> Mesh {
        let size = 0.5 + self.random.f32();
        match self.random.u32(..6) {
            0 => Cuboid::new(size, 1.0, 2.0).into(),
            1 => Sphere::new(size).mesh().uv(12, 8),
            2 => {
                Torus::new(size / 2.0, size).mesh().major_resolution(12).minor_resolution(6).into()
            }
            3 => Cone::new(size, 2.0).into(),
            4 => Capsule3d::new(0.4, size).mesh().latitudes(4).longitudes(8).into(),
            _ => Rectangle::new(3.0, size).into(),
        }
    }

    /// One in six is mirrored.
    fn transform(&mut self) -> Transform {
        let mirror = Vec3::ONE.with_y(if self.random.u32(..6) == 0 { -1.0 } else { 1.0 });
        let (rotation, scale) = (Quat::from_scaled_axis(self.vector(3.0)), self.vector(0.5) + 1.0);
        Transform { translation: self.vector(3.5), rotation, scale: scale * mirror }
    }

    fn spawn(&mut self) {
        let mesh = Mesh3d(self.random.choice(&self.meshes).unwrap().clone());
        let transform = self.transform();
        self.entities.push(self.app.world().spawn((mesh, transform)).id());
    }

    fn edit(&mut self) {
        let (transform, mesh) = (self.transform(), self.mesh());
        let handle = self.random.choice(&self.meshes).unwrap().clone();
        let (kind, coins) = (self.random.u32(..12), [(); 2].map(|()| self.random.bool()));
        let entity = *self.random.choice(&self.entities).unwrap();
        let Ok(mut entity) = self.app.world().get_entity_mut(entity) else { return self.spawn() };
        match kind {
            0 | 1 => _ = entity.insert(transform),
            2 => entity.get_mut::<Visibility>().unwrap().toggle_inherited_hidden(),
            3 | 4 => {
                _ = entity.insert(Pickable { should_block_lower: coins[0], is_hoverable: coins[1] })
            }
            5 => {
                _ = entity
                    .insert(RenderLayers::layer(usize::from(coins[0]) + usize::from(coins[1])))
            }
            6 => _ = entity.insert(RayCastBackfaces),
            7 => _ = entity.remove::<(Pickable, RenderLayers, RayCastBackfaces)>(),
            8 => _ = entity.insert(Mesh3d(handle)),
            9 => entity.despawn(),
            10 => self.app.meshes().insert(&handle, mesh).unwrap(),
            _ => self.spawn(),
        }
    }

    /// Edits, moves the cameras and pointers, and gives what each pointer hovers.
    fn step(&mut self) -> Vec<Vec<Hovered>> {
        (0..12).for_each(|_| self.edit());
        for camera in self.cameras {
            let eye = self.vector(1.0).normalize() * 11.0;
            self.app.entity(camera).insert(at(eye.x, eye.y, eye.z).looking_at(Vec3::ZERO, Vec3::Y));
        }
        for id in 0..POINTERS {
            let position = Vec2::new(100.0 + self.random.f32() * 600.0, self.random.f32() * 600.0);
            self.app.send(PointerId::Touch(id), position, PointerAction::Move { delta: Vec2::ONE });
        }
        self.app.finish_indexing();
        let place = |list: &[Entity], entity| list.iter().position(|&own| own == entity).unwrap();
        let hovered = |id: u64| {
            let hits = self.app.hovered_by(PointerId::Touch(id)).into_iter();
            hits.map(|(entity, hit)| Hovered {
                entity: place(&self.entities, entity),
                camera: place(&self.cameras, hit.camera),
                depth: hit.depth,
            })
        };
        (0..POINTERS).map(|id| hovered(id).collect()).collect()
    }
}

#[test]
fn it_names_the_same_entities_and_cameras_at_the_same_depths() {
    let (mut hit_count, mut layered_count) = (0, 0);
    for seed in 0..10 {
        let [mut ours, mut bevys] = [Headless::new(), Headless::with(MeshPickingPlugin)]
            .map(|app| RandomWorld::new(app, seed));
        for step in 0..10 {
            for (ours, bevys) in ours.step().into_iter().zip(bevys.step()) {
                assert_eq!(ours, bevys, "seed {seed}, step {step}");
                hit_count += usize::from(!ours.is_empty());
                layered_count += usize::from(ours.len() > 1);
            }
        }
    }
    assert!(hit_count > 2000 && layered_count > 50, "{hit_count} hits, {layered_count} of several");
}
