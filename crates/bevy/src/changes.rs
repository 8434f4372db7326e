//! Which entities have changed since the last frame.

use bevy_app::App;
use bevy_camera::visibility::{InheritedVisibility, RenderLayers, ViewVisibility, VisibilityRange};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::morph::MeshMorphWeights;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_mesh::{Mesh2d, Mesh3d};
use bevy_picking::Pickable;
use bevy_picking::mesh_picking::ray_cast::{RayCastBackfaces, SimplifiedMesh};
use bevy_transform::components::GlobalTransform;

use crate::change_of::ChangeOf;

pub(crate) type HasMesh = Or<(With<Mesh3d>, With<Mesh2d>, With<SimplifiedMesh>)>;

/// What [`Changes`] watches.
type Watched = (Mesh3d, Mesh2d, SimplifiedMesh, InheritedVisibility, Pickable, RenderLayers);
/// Of these it matters here only whether an entity has them.
type Traits = (GlobalTransform, RayCastBackfaces, SkinnedMesh, MeshMorphWeights, VisibilityRange);

/// The entities that have gained or lost a component that matters.
#[derive(Debug, Default, Resource)]
pub(crate) struct Restructured(EntityHashSet);

impl Restructured {
    fn add(&mut self, entity: Entity) {
        self.0.insert(entity);
    }
}

/// A `Changed` filter does not see a component go, nor an entity that is despawned or disabled.
pub(crate) fn observe_components(app: &mut App) {
    let gained = |on: On<Add<Traits>>, mut all: ResMut<Restructured>| all.add(on.entity);
    let lost =
        |on: On<Remove<(Watched, Traits)>>, mut all: ResMut<Restructured>| all.add(on.entity);
    app.init_resource::<Restructured>().add_observer(gained).add_observer(lost);
}

/// Of Bevy's `Disabled`, and of every such component that the app has registered.
pub(crate) fn observe_disabling(world: &mut World) {
    let ids: Vec<_> = world.resource::<DefaultQueryFilters>().disabling_ids().collect();
    let disabled = |on: On<Add<()>>, mut all: ResMut<Restructured>| all.add(on.entity);
    let enabled = |on: On<Remove<()>>, mut all: ResMut<Restructured>| all.add(on.entity);
    world.spawn(Observer::new(disabled).with_components(ids.clone()));
    world.spawn(Observer::new(enabled).with_components(ids));
}

/// A query for each component passes over the tables that lack it, which one query with `Or` would not.
#[derive(SystemParam)]
pub(crate) struct Changes<'w, 's> {
    restructured: ResMut<'w, Restructured>,
    mesh_3d: ChangeOf<'w, 's, Mesh3d, HasMesh>,
    mesh_2d: ChangeOf<'w, 's, Mesh2d, HasMesh>,
    simplified: ChangeOf<'w, 's, SimplifiedMesh, HasMesh>,
    visibility: ChangeOf<'w, 's, InheritedVisibility, HasMesh>,
    in_range: ChangeOf<'w, 's, ViewVisibility, With<VisibilityRange>>,
    pickable: ChangeOf<'w, 's, Pickable, HasMesh>,
    layers: ChangeOf<'w, 's, RenderLayers, HasMesh>,
}

impl Changes<'_, '_> {
    /// All that have changed, other than by moving.
    pub(crate) fn take(&mut self) -> EntityHashSet {
        let mut changed = std::mem::take(&mut self.restructured.0);
        self.mesh_3d.add_to(&mut changed);
        self.mesh_2d.add_to(&mut changed);
        self.simplified.add_to(&mut changed);
        self.visibility.add_to(&mut changed);
        self.in_range.add_to(&mut changed);
        self.pickable.add_to(&mut changed);
        self.layers.add_to(&mut changed);
        changed
    }
}
