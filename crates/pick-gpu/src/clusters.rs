//! Triangles on the GPU: uploaded a cluster at a time when a cull first reaches them.
//!
//! Clusters are appended to pages and never overwritten. Eviction drops a whole page, and wgpu
//! keeps its buffer alive for the requests still in flight, so these need no bookkeeping.

use pick_scene::cull::{CLUSTER_TRIANGLES, Placed};
use rustc_hash::FxHashMap;

use crate::device::Context;
use crate::layout::Corner;

const TRIANGLE_BYTES: u64 = 3 * size_of::<Corner>() as u64;
/// Large enough that a building is one page, and so one draw call.
const MAX_PAGE_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) page: u64,
    pub(crate) first_triangle: u32,
}

#[derive(Debug)]
struct Page {
    id: u64,
    buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    last_used: u64,
}

#[derive(Debug)]
pub(crate) struct Clusters {
    budget_bytes: u64,
    /// Oldest first. The last one is being filled.
    pages: Vec<Page>,
    next_page: u64,
    places: FxHashMap<(u64, u32), Place>,
    uploaded_triangles: u32,
    pending: Vec<Corner>,
    clock: u64,
    uploaded_bytes: u64,
}

impl Clusters {
    pub(crate) fn new(budget_bytes: u64) -> Self {
        Self {
            budget_bytes,
            pages: Vec::new(),
            next_page: 0,
            places: FxHashMap::default(),
            uploaded_triangles: 0,
            pending: Vec::new(),
            clock: 0,
            uploaded_bytes: 0,
        }
    }

    pub(crate) const fn uploaded_bytes(&self) -> u64 {
        self.uploaded_bytes
    }

    /// Forgets every page.
    pub(crate) fn clear(&mut self) {
        *self = Self { uploaded_bytes: self.uploaded_bytes, ..Self::new(self.budget_bytes) };
    }

    pub(crate) fn set_budget_bytes(&mut self, budget_bytes: u64) {
        self.budget_bytes = budget_bytes;
        self.trim();
    }

    pub(crate) fn resident_bytes(&self) -> u64 {
        self.pages.iter().map(|page| page.buffer.size()).sum()
    }

    /// Where a cluster of an instance's mesh is, or will be after [`Clusters::flush`].
    pub(crate) fn place(
        &mut self,
        context: &Context,
        placed: &Placed<'_>,
        cluster: usize,
    ) -> Place {
        let key = (placed.mesh_key(), cluster as u32);
        if let Some(&place) = self.places.get(&key) {
            return place;
        }
        let rest = &placed.triangles()[cluster * CLUSTER_TRIANGLES..];
        let triangles = &rest[..rest.len().min(CLUSTER_TRIANGLES)];
        let filled = |this: &Self| this.uploaded_triangles + (this.pending.len() / 3) as u32;
        let needed = (u64::from(filled(self)) + triangles.len() as u64) * TRIANGLE_BYTES;
        if self.pages.last().is_none_or(|page| needed > page.buffer.size()) {
            self.add_page(context);
        }
        let place = Place { page: self.next_page - 1, first_triangle: filled(self) };
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
            let normal = (b - a).cross(c - a).normalize_or_zero().as_vec3();
            self.pending.extend(
                [0, 1, 2]
                    .map(|i| Corner { position: triangle[i].into(), normal_component: normal[i] }),
            );
        }
        self.places.insert(key, place);
        place
    }

    fn add_page(&mut self, context: &Context) {
        self.flush(context);
        let size = (self.budget_bytes / 4).min(MAX_PAGE_BYTES).min(context.max_binding_bytes);
        let buffer = context.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("snappick clusters"),
            size: (size / TRIANGLE_BYTES).max(CLUSTER_TRIANGLES as u64) * TRIANGLE_BYTES,
            usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let bind_group = context.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("snappick clusters"),
            layout: &context.pipelines.page_layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
        });
        self.pages.push(Page { id: self.next_page, buffer, bind_group, last_used: self.clock });
        self.next_page += 1;
        self.uploaded_triangles = 0;
    }

    pub(crate) fn flush(&mut self, context: &Context) {
        if let Some(page) = self.pages.last().filter(|_| !self.pending.is_empty()) {
            let offset = u64::from(self.uploaded_triangles) * TRIANGLE_BYTES;
            context.queue.write_buffer(&page.buffer, offset, bytemuck::cast_slice(&self.pending));
            self.uploaded_triangles += (self.pending.len() / 3) as u32;
            self.uploaded_bytes += size_of_val(&*self.pending) as u64;
            self.pending.clear();
            self.pending.shrink_to(1 << 14);
        }
    }

    /// For a page that [`Clusters::place`] has named since the last [`Clusters::trim`].
    pub(crate) fn bind_group(&mut self, page: u64) -> &wgpu::BindGroup {
        let index = self.pages.partition_point(|kept| kept.id < page);
        self.clock += 1;
        self.pages[index].last_used = self.clock;
        &self.pages[index].bind_group
    }

    /// Evicts the pages unused for longest, down to the budget. The page being filled goes last.
    pub(crate) fn trim(&mut self) {
        let before = self.pages.len();
        while self.resident_bytes() > self.budget_bytes {
            let full = 0..self.pages.len() - 1;
            self.pages.remove(full.min_by_key(|&i| self.pages[i].last_used).unwrap_or(0));
        }
        if self.pages.len() < before {
            let pages = &self.pages;
            self.places
                .retain(|_, place| pages.binary_search_by_key(&place.page, |p| p.id).is_ok());
        }
    }
}
