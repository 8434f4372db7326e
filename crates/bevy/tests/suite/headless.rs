//! An app with Bevy's own picking, transforms and visibility, and stand-ins for what needs a window.

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::{AssetPlugin, Assets, Handle, RenderAssetUsages};
use bevy_camera::prelude::*;
use bevy_camera::{CameraPlugin, RenderTarget, RenderTargetInfo};
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_math::DVec3;
use bevy_math::prelude::*;
use bevy_mesh::{Mesh, Mesh3d, MeshPlugin, PrimitiveTopology};
use bevy_picking::backend::HitData;
use bevy_picking::hover::HoverMap;
use bevy_picking::pointer::{Location, PointerAction, PointerButton, PointerId, PointerInput};
use bevy_picking::{InteractionPlugin, Pickable, PickingPlugin, PickingSettings};
use bevy_shape::Cuboid;
use bevy_snappick::snappick::{Hit, SnapHit};
use bevy_snappick::{Snappick, SnappickPlugin, entity_of};
use bevy_transform::prelude::*;
use bevy_window::{PrimaryWindow, Window, WindowResolution};

/// Of the window, which is 800 × 600 px.
pub(crate) const CENTRE: Vec2 = Vec2::new(400.0, 300.0);

pub(crate) const SEE_THROUGH: Pickable = Pickable { should_block_lower: false, is_hoverable: true };

pub(crate) struct Headless {
    pub(crate) app: App,
    pub(crate) window: Entity,
    /// At (0, 0, 10), looking down −z.
    pub(crate) camera: Entity,
}

impl Headless {
    pub(crate) fn new() -> Self {
        Self::with(SnappickPlugin::default())
    }

    pub(crate) fn with(backend: impl Plugin) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), TransformPlugin))
            .add_plugins((MeshPlugin, CameraPlugin, PickingPlugin, InteractionPlugin, backend))
            .add_systems(PostUpdate, size_cameras.before(TransformSystems::Propagate));
        let world = app.world_mut();
        world.resource_mut::<PickingSettings>().is_window_picking_enabled = false;
        world.spawn(PointerId::Mouse);
        let window = Window { resolution: WindowResolution::new(800, 600), ..Window::default() };
        let window = world.spawn((window, PrimaryWindow)).id();
        let camera = world.spawn((Camera3d::default(), at(0.0, 0.0, 10.0))).id();
        app.finish();
        Self { app, window, camera }
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub(crate) fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world().entity_mut(entity)
    }

    pub(crate) fn meshes(&mut self) -> Mut<'_, Assets<Mesh>> {
        self.world().resource_mut()
    }

    pub(crate) fn add(&mut self, mesh: impl Into<Mesh>) -> Handle<Mesh> {
        self.meshes().add(mesh)
    }

    pub(crate) fn spawn(&mut self, mesh: impl Into<Mesh>, more: impl Bundle) -> Entity {
        let mesh = Mesh3d(self.add(mesh));
        self.world().spawn((mesh, more)).id()
    }

    /// With sides of 2.
    pub(crate) fn cube(&mut self, more: impl Bundle) -> Entity {
        self.spawn(Cuboid::from_length(2.0), more)
    }

    /// A frame in which Bevy works out what has changed, and one in which that is picked.
    pub(crate) fn settle(&mut self) {
        self.app.update();
        self.app.update();
    }

    /// Likewise, and waits for the tasks.
    pub(crate) fn finish_indexing(&mut self) {
        self.settle();
        if self.app.is_plugin_added::<SnappickPlugin>() {
            self.until_indexed(App::update);
        }
    }

    pub(crate) fn until_indexed(&mut self, step: impl Fn(&mut App)) {
        let deadline = Instant::now() + Duration::from_mins(5);
        while self.ask(|snappick| snappick.is_indexing()) {
            assert!(Instant::now() < deadline, "indexing does not end");
            std::thread::sleep(Duration::from_millis(1));
            step(&mut self.app);
        }
    }

    /// Runs a system that has the parameter.
    pub(crate) fn ask<T: 'static>(
        &mut self,
        question: impl Fn(&mut Snappick) -> T + Send + Sync + 'static,
    ) -> T {
        self.world().run_system_once(move |mut own: Snappick| question(&mut own)).unwrap()
    }

    /// What the mouse snaps to, with no options.
    pub(crate) fn snapped(&mut self) -> Option<(Entity, SnapHit)> {
        let snap = self.ask(|snappick| snappick.snap(PointerId::Mouse))?;
        Some((entity_of(snap.target).unwrap(), snap))
    }

    pub(crate) fn send(&mut self, pointer: PointerId, position: Vec2, action: PointerAction) {
        let target = RenderTarget::default().normalize(Some(self.window)).unwrap();
        let input = PointerInput::new(pointer, Location { target, position }, action);
        self.world().write_message(input);
    }

    pub(crate) fn point_at(&mut self, position: Vec2) {
        self.send(PointerId::Mouse, position, PointerAction::Move { delta: Vec2::ONE });
        self.settle();
    }

    pub(crate) fn click(&mut self, position: Vec2) {
        self.point_at(position);
        for action in [PointerAction::Press, PointerAction::Release] {
            self.send(PointerId::Mouse, position, action(PointerButton::Primary));
            self.app.update();
        }
    }

    /// What `HoverMap` has for a pointer, nearest first.
    pub(crate) fn hovered_by(&self, pointer: PointerId) -> Vec<(Entity, HitData)> {
        let map = &self.app.world().resource::<HoverMap>()[&pointer];
        let mut hits: Vec<_> = map.iter().map(|(&entity, hit)| (entity, hit.clone())).collect();
        hits.sort_by(|a, b| a.1.depth.total_cmp(&b.1.depth));
        hits
    }

    pub(crate) fn hits_at(&mut self, position: Vec2) -> Vec<(Entity, HitData)> {
        self.point_at(position);
        self.hovered_by(PointerId::Mouse)
    }

    pub(crate) fn hover(&mut self, position: Vec2) -> Vec<Entity> {
        self.hits_at(position).into_iter().map(|(entity, _)| entity).collect()
    }

    /// What is hovered where the camera shows a point.
    pub(crate) fn hover_over(&mut self, x: f32, y: f32, z: f32) -> Vec<Entity> {
        let position = self.pixel_of(x, y, z);
        self.hover(position)
    }

    /// Our hit there.
    #[track_caller]
    pub(crate) fn hit_over(&mut self, x: f32, y: f32, z: f32) -> Hit {
        let position = self.pixel_of(x, y, z);
        *self.hits_at(position).first().expect("a hit").1.extra_as().unwrap()
    }

    pub(crate) fn pixel_of(&mut self, x: f32, y: f32, z: f32) -> Vec2 {
        self.pixel_in(self.camera, Vec3::new(x, y, z))
    }

    /// By Bevy's own arithmetic.
    pub(crate) fn pixel_in(&mut self, camera: Entity, point: Vec3) -> Vec2 {
        self.app.update();
        let camera = self.entity(camera);
        camera.get::<Camera>().unwrap().world_to_viewport(camera.get().unwrap(), point).unwrap()
    }
}

/// What Bevy's renderer does for each camera.
fn size_cameras(window: Single<&Window>, cameras: Query<(&mut Camera, &mut Projection)>) {
    for (mut camera, mut projection) in cameras {
        let (physical_size, scale_factor) = (window.physical_size(), window.scale_factor());
        camera.computed.target_info = Some(RenderTargetInfo { physical_size, scale_factor });
        let size = camera.logical_viewport_size().unwrap();
        projection.update(size.x, size.y);
        camera.computed.clip_from_view = match &camera.sub_camera_view {
            Some(part) => projection.get_clip_from_view_for_sub(part),
            None => projection.get_clip_from_view(),
        };
    }
}

pub(crate) fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

pub(crate) fn mesh_of(topology: PrimitiveTopology, positions: &[[f32; 3]]) -> Mesh {
    Mesh::new(topology, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.to_vec())
}

/// As near as a pointer's position in f32 can aim.
#[track_caller]
pub(crate) fn assert_near(actual: DVec3, expected: [f64; 3]) {
    assert!(actual.distance(expected.into()) < 1e-5, "{actual} is not {expected:?}");
}
