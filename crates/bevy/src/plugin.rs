//! The plugin, and the order of its systems.

use bevy_app::{App, Plugin, PreStartup, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_picking::PickingSystems;
use bevy_picking::mesh_picking::{MeshPickingPlugin, MeshPickingSettings};

use crate::aim::Aims;
use crate::layers::Layers;
use crate::mirror::Mirror;
use crate::shapes::Shapes;
use crate::{aim, backend, changes, follow, pose};

/// Picks every `Mesh3d` and `Mesh2d`, in place of Bevy's `MeshPickingPlugin`.
///
/// That plugin's `MeshPickingSettings`, `MeshPickingCamera`, `RayCastBackfaces` and `SimplifiedMesh` hold
/// here too. Its systems run in `PreUpdate`, in `PickingSystems::Backend`.
#[derive(Clone, Debug)]
pub struct SnappickPlugin {
    stroke_width_px: f32,
}

impl Default for SnappickPlugin {
    fn default() -> Self {
        Self { stroke_width_px: 5.0 }
    }
}

impl SnappickPlugin {
    /// How wide a line or a point is to a pointer, in logical pixels. Bevy draws them one physical pixel wide,
    /// which is too little to aim at, so the default is 5.
    #[must_use]
    pub const fn with_stroke_width_px(self, stroke_width_px: f32) -> Self {
        Self { stroke_width_px }
    }
}

impl Plugin for SnappickPlugin {
    fn build(&self, app: &mut App) {
        let world = (follow::moves, follow::assets, follow::entities, pose::follow).chain();
        let systems = ((world, aim::follow), backend::write_hits);
        changes::observe_components(app);
        app.init_resource::<MeshPickingSettings>()
            .init_resource::<Aims>()
            .init_resource::<Mirror>()
            .init_resource::<Layers>()
            .insert_resource(Shapes::new(self.stroke_width_px))
            .add_systems(PreStartup, changes::observe_disabling)
            .add_systems(PreUpdate, systems.chain().in_set(PickingSystems::Backend));
    }

    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<MeshPickingPlugin>() {
            tracing::warn!("remove `MeshPickingPlugin`: `SnappickPlugin` takes its place");
        }
    }
}
