//! Runs ifc-lite, and takes its meshes a batch at a time so that repeats are never all in memory.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{DAffine3, DMat4};
use ifc_lite_processing::{
    Batching, Features, FrameEvent, MeshData, ModelMetadata, ProcessingRequest, ProcessingSink,
    ProductGeometryAudit, process,
};
use pick_core::LocalId;
use pick_scene::{Limit, LimitError, Limits};
use rustc_hash::FxHashSet;

use crate::shapes::{Shape, Shapes};

/// Each batch waits for its slowest element, so there are few, unless that would make them large.
const BATCHES: usize = 16;
const BATCH_ELEMENTS: [usize; 2] = [128, 4096];

/// One of an element's meshes.
pub(crate) struct Piece {
    pub(crate) item: LocalId,
    /// A position in the list of shapes.
    pub(crate) shape: usize,
    pub(crate) project_from_shape: DAffine3,
    pub(crate) color: [f32; 4],
}

#[derive(Default)]
pub(crate) struct Tessellation {
    pub(crate) shapes: Shapes,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) metadata: ModelMetadata,
    pub(crate) findings: Findings,
}

/// Of the elements.
#[derive(Default)]
pub(crate) struct Findings {
    /// What ifc-lite noticed.
    pub(crate) audit: ProductGeometryAudit,
    /// Those of which a shape [is rounded](Shape::is_rounded).
    pub(crate) rounded: FxHashSet<LocalId>,
}

/// `progress` gets the share of the elements that is done.
pub(crate) fn tessellate(
    content: &[u8],
    elements: HashSet<u32>,
    limits: &Limits,
    progress: &mut dyn FnMut(f64),
) -> Result<Tessellation, LimitError> {
    // Without an origin of its own, a mesh a kilometre from the project's is a tenth of a millimetre off.
    ifc_lite_geometry::local_frame_set_enabled_override(Some(true));
    // The inventory has warned of all that it would print.
    ifc_lite_core::set_report_sink(|_| {});

    let batch_len = (elements.len() / BATCHES).clamp(BATCH_ELEMENTS[0], BATCH_ELEMENTS[1]);
    let mut sink = Sink {
        so_far: Tessellation::default(),
        project_from_baked: DAffine3::IDENTITY,
        triangles: 0,
        unique_triangles: 0,
        limits,
        outcome: Ok(()),
        stop: Arc::default(),
        progress,
    };
    let request = ProcessingRequest::default()
        .features(Features::default().properties(false).presentation_layers(false))
        .batching(Batching::new(batch_len, batch_len))
        .retain_meshes(false)
        .ids(Some(Arc::new(elements)))
        .cancel(Arc::clone(&sink.stop));
    let metadata = process(content, &request, &mut sink).metadata;
    sink.outcome?;

    let Tessellation { shapes, pieces, .. } = &sink.so_far;
    let bytes =
        shapes.list.iter().map(|shape| shape.triangles.len() as u64 * Limits::BYTES_PER_TRIANGLE);
    limits.check_room(pieces.len() as u64, bytes, rayon::current_num_threads())?;
    Ok(Tessellation { metadata, ..sink.so_far })
}

struct Sink<'a> {
    so_far: Tessellation,
    project_from_baked: DAffine3,
    triangles: u64,
    unique_triangles: u64,
    limits: &'a Limits,
    outcome: Result<(), LimitError>,
    stop: Arc<AtomicBool>,
    progress: &'a mut dyn FnMut(f64),
}

impl Sink<'_> {
    fn take(&mut self, mesh: &MeshData) -> Result<(), LimitError> {
        let Tessellation { shapes, pieces, findings, .. } = &mut self.so_far;
        let (known, triangles) = (shapes.list.len(), mesh.triangle_count() as u64);
        let project_from_mesh =
            self.project_from_baked * DAffine3::from_translation(mesh.origin.into());
        let (item, baked) = (LocalId(mesh.express_id), Shape::new(mesh, project_from_mesh));
        findings.rounded.extend(baked.is_rounded(project_from_mesh).then_some(item));
        let (shape, mesh_from_shape) = shapes.add(baked);
        let project_from_shape = project_from_mesh * mesh_from_shape;
        pieces.push(Piece { item, shape, project_from_shape, color: mesh.color });

        self.triangles += triangles;
        self.unique_triangles += if shape == known { triangles } else { 0 };
        self.limits.check(Limit::Instances, pieces.len() as u64)?;
        self.limits.check(Limit::Triangles, self.triangles)?;
        self.limits.check(Limit::InflatedBytes, self.unique_triangles * Limits::BYTES_PER_TRIANGLE)
    }
}

impl ProcessingSink for Sink<'_> {
    fn product_geometry_audit(&self) -> Option<ProductGeometryAudit> {
        Some(self.so_far.findings.audit.clone())
    }

    fn on_frame(&mut self, event: &FrameEvent) {
        self.project_from_baked =
            DAffine3::from_mat4(DMat4::from_cols_array(&event.frame.world_matrix()));
    }

    fn on_batch(&mut self, meshes: &[MeshData], done: usize, total: usize) {
        if self.outcome.is_ok() {
            let mut drawn = meshes.iter().filter(|mesh| mesh.triangle_count() > 0);
            self.outcome = drawn.try_for_each(|mesh| self.take(mesh));
            self.stop.store(self.outcome.is_err(), Ordering::Relaxed);
            (self.progress)(done as f64 / total as f64);
        }
    }
}
