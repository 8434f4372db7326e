//! Triangles on the GPU: uploaded a cluster at a time when a cull first reaches them.
//!
//! Clusters are appended to pages and never overwritten. Eviction drops a whole page, and requests
//! that still draw from it keep it alive, so these need no other bookkeeping. A page also goes when its
//! meshes do. What was still of use in it is uploaded again when a cull next reaches it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use pick_geometry::triangle;
use pick_scene::MeshWatch;
use pick_scene::stage::Placed;
use rustc_hash::FxHashMap;

use crate::GpuError;
use crate::context::Context;
use crate::cull::CLUSTER_TRIANGLES;
use crate::error_scope::catching;
use crate::layout::Corner;
use crate::owned::{Owned, buffer};

const TRIANGLE_BYTES: u64 = 3 * size_of::<Corner>() as u64;
/// Large enough that a building is one page, and so one draw call.
const MAX_PAGE_BYTES: u64 = 16 << 20;
/// Eviction frees no more than this share of the budget at once.
const MIN_PAGES: u64 = 4;

#[derive(Debug)]
pub(crate) struct Page {
    buffer: Owned<wgpu::Buffer>,
    pub(crate) bind_group: wgpu::BindGroup,
}

impl Page {
    fn new(context: &Context, budget_bytes: u64) -> Self {
        let bytes = (budget_bytes / MIN_PAGES).min(MAX_PAGE_BYTES).min(context.max_binding_bytes);
        let bytes = (bytes / TRIANGLE_BYTES).max(CLUSTER_TRIANGLES as u64) * TRIANGLE_BYTES;
        let buffer =
            buffer(&context.device, "snappick clusters", bytes, wgpu::BufferUsages::STORAGE);
        let bind_group = context.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("snappick clusters"),
            layout: &context.pipelines.page_layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
        });
        Self { buffer, bind_group }
    }
}

/// A cluster on the GPU, which this keeps there.
#[derive(Clone, Debug)]
pub(crate) struct Uploaded {
    pub(crate) page: Arc<Page>,
    pub(crate) first_triangle: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ClusterKey {
    mesh: u64,
    cluster: usize,
}

#[derive(Clone, Copy, Debug)]
struct Address {
    page_number: u64,
    first_triangle: u32,
}

#[derive(Debug)]
struct Resident {
    page: Arc<Page>,
    filled_triangles: u32,
    last_used: u64,
    /// By its key: each mesh that has triangles here, and how many.
    meshes: FxHashMap<u64, (MeshWatch, u32)>,
}

impl Resident {
    /// Forgets the meshes that are gone, and returns how many triangles the others have here.
    fn count_live_triangles(&mut self) -> u32 {
        self.meshes.retain(|_, (watch, _)| !watch.is_gone());
        self.meshes.values().map(|(_, triangles)| triangles).sum()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Clusters {
    budget_bytes: u64,
    /// By a number that is never used again. The last one is being filled.
    pages: BTreeMap<u64, Resident>,
    addresses: FxHashMap<ClusterKey, Address>,
    /// Counts uses, and numbers the pages.
    clock: u64,
    uploaded_bytes: u64,
}

impl Clusters {
    pub(crate) fn new(budget_bytes: u64) -> Self {
        Self { budget_bytes, ..Self::default() }
    }

    pub(crate) const fn uploaded_bytes(&self) -> u64 {
        self.uploaded_bytes
    }

    pub(crate) fn resident_bytes(&self) -> u64 {
        self.pages.values().map(|resident| resident.page.buffer.size()).sum()
    }

    pub(crate) fn set_budget_bytes(&mut self, budget_bytes: u64) {
        self.budget_bytes = budget_bytes;
        self.trim();
    }

    /// Forgets every page.
    pub(crate) fn clear(&mut self) {
        self.pages.clear();
        self.addresses.clear();
    }

    /// Finds or uploads clusters, each given by its instance and its index. If that fails, nothing
    /// is left that another request could take for uploaded.
    pub(crate) fn upload_missing<'a>(
        &mut self,
        context: &Context,
        clusters: impl Iterator<Item = (&'a Placed<'a>, usize)>,
    ) -> Result<Vec<Uploaded>, GpuError> {
        let mut staged = Vec::new();
        let uploads: Result<Vec<Uploaded>, GpuError> = clusters
            .map(|(placed, cluster)| self.find_or_stage(context, placed, cluster, &mut staged))
            .collect();
        uploads
            .and_then(|uploads| self.upload(context, &mut staged).map(|()| uploads))
            .inspect_err(|_| self.clear())
    }

    /// `staged` holds the corners that belong at the end of the last page and are not there yet.
    fn find_or_stage(
        &mut self,
        context: &Context,
        placed: &Placed<'_>,
        cluster: usize,
        staged: &mut Vec<Corner>,
    ) -> Result<Uploaded, GpuError> {
        self.clock += 1;
        let key = ClusterKey { mesh: placed.mesh_key(), cluster };
        let address = if let Some(&address) = self.addresses.get(&key) {
            address
        } else {
            let triangles = placed.triangles().chunks(CLUSTER_TRIANGLES).nth(cluster);
            let address =
                self.append(context, placed, triangles.expect("the cull found it"), staged)?;
            self.addresses.insert(key, address);
            address
        };
        let resident =
            self.pages.get_mut(&address.page_number).expect("addresses go with their page");
        resident.last_used = self.clock;
        Ok(Uploaded { page: Arc::clone(&resident.page), first_triangle: address.first_triangle })
    }

    fn append(
        &mut self,
        context: &Context,
        placed: &Placed<'_>,
        triangles: &[[Vec3; 3]],
        staged: &mut Vec<Corner>,
    ) -> Result<Address, GpuError> {
        let count = triangles.len() as u32;
        let has_room = self.pages.values().next_back().is_some_and(|last| {
            u64::from(last.filled_triangles + count) * TRIANGLE_BYTES <= last.page.buffer.size()
        });
        if !has_room {
            self.upload(context, staged)?;
            let page =
                Arc::new(catching(&context.device, || Page::new(context, self.budget_bytes))?);
            let (last_used, meshes) = (self.clock, FxHashMap::default());
            self.pages
                .insert(self.clock, Resident { page, filled_triangles: 0, last_used, meshes });
        }
        for corners in triangles {
            let normal = triangle::normal(corners.map(Vec3::as_dvec3)).as_vec3();
            staged.extend(
                [0, 1, 2]
                    .map(|i| Corner { position: corners[i].into(), normal_component: normal[i] }),
            );
        }
        let (&page_number, last) =
            self.pages.iter_mut().next_back().expect("there is one with room");
        last.filled_triangles += count;
        last.meshes.entry(placed.mesh_key()).or_insert_with(|| (placed.watch_mesh(), 0)).1 += count;
        Ok(Address { page_number, first_triangle: last.filled_triangles - count })
    }

    fn upload(&mut self, context: &Context, staged: &mut Vec<Corner>) -> Result<(), GpuError> {
        if let Some(last) = self.pages.values().next_back().filter(|_| !staged.is_empty()) {
            let bytes: &[u8] = bytemuck::cast_slice(staged);
            let offset = u64::from(last.filled_triangles) * TRIANGLE_BYTES - bytes.len() as u64;
            catching(&context.device, || {
                context.queue.write_buffer(&last.page.buffer, offset, bytes)
            })?;
            self.uploaded_bytes += bytes.len() as u64;
            staged.clear();
        }
        Ok(())
    }

    /// Evicts the pages unused for longest, down to the budget. The page being filled goes last.
    pub(crate) fn trim(&mut self) {
        let before = self.pages.len();
        while self.resident_bytes() > self.budget_bytes {
            let full = self.pages.iter().rev().skip(1);
            match full.min_by_key(|(_, resident)| resident.last_used) {
                Some((&oldest, _)) => drop(self.pages.remove(&oldest)),
                None => self.pages.clear(),
            }
        }
        self.forget_evicted(before);
    }

    /// Evicts the pages of which half belongs to meshes that are gone. The page being filled stays
    /// while any of it is of use, or a mesh that is replaced every frame would make a new one each time.
    pub(crate) fn evict_departed(&mut self) {
        let (before, last) = (self.pages.len(), self.pages.keys().next_back().copied());
        self.pages.retain(|&number, resident| {
            let least = if Some(number) == last { 0 } else { resident.filled_triangles / 2 };
            resident.count_live_triangles() > least
        });
        self.forget_evicted(before);
    }

    fn forget_evicted(&mut self, pages_before: usize) {
        if self.pages.len() < pages_before {
            self.addresses.retain(|_, address| self.pages.contains_key(&address.page_number));
            self.addresses.shrink_to(2 * self.addresses.len());
        }
    }
}
