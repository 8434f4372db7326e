//! Keeping the mirror in step with the world's entities.

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_camera::visibility::{InheritedVisibility, RenderLayers, ViewVisibility, VisibilityRange};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_mesh::morph::MeshMorphWeights;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_mesh::{Mesh, Mesh2d, Mesh3d};
use bevy_picking::Pickable;
use bevy_picking::mesh_picking::MeshPickingSettings;
use bevy_picking::mesh_picking::ray_cast::{RayCastBackfaces, RayCastVisibility, SimplifiedMesh};
use bevy_transform::components::GlobalTransform;

use crate::change_of::ChangeOf;
use crate::changes::{Changes, HasMesh};
use crate::layers::{Layers, Passes};
use crate::mirror::{Look, Mirror};
use crate::shapes::Shapes;

pub(crate) fn moves(moved: ChangeOf<GlobalTransform, HasMesh>, mut mirror: ResMut<Mirror>) {
    moved.for_each(|entity, to| mirror.place(entity, to.affine().as_daffine3()));
}

pub(crate) fn assets(mut events: MessageReader<AssetEvent<Mesh>>, mut shapes: ResMut<Shapes>) {
    events.read().for_each(|event| shapes.note(event));
}

/// Reads anew each entity that has changed, or whose mesh has.
pub(crate) fn entities(
    mut changes: Changes,
    candidates: Query<Candidate, HasMesh>,
    (settings, assets): (Res<MeshPickingSettings>, Res<Assets<Mesh>>),
    (mut mirror, mut shapes, mut layers): (ResMut<Mirror>, ResMut<Shapes>, ResMut<Layers>),
) {
    let mut changed = changes.take();
    if settings.is_changed() {
        changed.extend(candidates.iter().map(|candidate| candidate.entity));
    }
    for &entity in &changed {
        let pickable = candidates.get(entity).ok().filter(|own| own.is_pickable(&settings));
        shapes.assign(entity, pickable.as_ref().and_then(CandidateItem::asset));
        layers.assign(entity, pickable.as_ref().map(CandidateItem::passes));
    }
    shapes.update(&assets, &mut changed);
    for entity in changed {
        let stand_in = || mirror.shape_of(entity).filter(|_| shapes.is_awaited_by(entity));
        let (Some(shape), Ok(own)) = (shapes.of(entity).or_else(stand_in), candidates.get(entity))
        else {
            mirror.remove(entity);
            continue;
        };
        let look = Look {
            shape: shape.clone(),
            is_two_sided: own.has_backfaces || own.mesh_2d.is_some(),
            is_deformed: shape.rig.as_ref().is_some_and(|rig| {
                (own.has_skin && rig.is_skinned()) || (own.has_morph_weights && rig.is_morphed())
            }),
        };
        mirror.add(entity, look, own.transform.affine().as_daffine3());
        mirror.show(entity, own.is_visible(&settings));
    }
    mirror.catch_up();
}

/// An entity with a mesh.
#[derive(QueryData)]
pub(crate) struct Candidate {
    entity: Entity,
    transform: &'static GlobalTransform,
    mesh_3d: Option<&'static Mesh3d>,
    mesh_2d: Option<&'static Mesh2d>,
    simplified: Option<&'static SimplifiedMesh>,
    visibility: Option<&'static InheritedVisibility>,
    in_range: Option<(&'static ViewVisibility, &'static VisibilityRange)>,
    pickable: Option<&'static Pickable>,
    layers: Option<&'static RenderLayers>,
    has_backfaces: Has<RayCastBackfaces>,
    has_skin: Has<SkinnedMesh>,
    has_morph_weights: Has<MeshMorphWeights>,
}

impl CandidateItem<'_, '_> {
    fn asset(&self) -> Option<AssetId<Mesh>> {
        let drawn = self.mesh_3d.map(|mesh| mesh.id()).or(self.mesh_2d.map(|mesh| mesh.id()));
        self.simplified.map(|mesh| mesh.id()).or(drawn)
    }

    fn passes(&self) -> Passes {
        Passes::new(self.layers, self.mesh_2d.is_some(), self.mesh_3d.is_some())
    }

    fn is_pickable(&self, settings: &MeshPickingSettings) -> bool {
        self.pickable.map_or(!settings.require_markers, |pickable| pickable.is_hoverable)
    }

    /// `ViewVisibility` counts only for a level of detail. What is merely out of sight is under no pointer
    /// anyway, and can still be measured to.
    fn is_visible(&self, settings: &MeshPickingSettings) -> bool {
        let is_shown = self.visibility.is_none_or(|own| own.get());
        match settings.ray_cast_visibility {
            RayCastVisibility::Any => true,
            RayCastVisibility::Visible => is_shown,
            RayCastVisibility::VisibleInView => {
                is_shown && self.in_range.is_none_or(|(in_view, _)| in_view.get())
            }
        }
    }
}
