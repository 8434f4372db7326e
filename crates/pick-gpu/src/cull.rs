//! Which triangles a job has to draw. This holds no lock, and makes no call to the GPU.

use pick_core::Window;
use pick_geometry::clip::Clip;
use pick_scene::stage::Placed;

use crate::job::Job;
use crate::sieve::Sieve;

/// This many neighbouring triangles go to the GPU together. It is the width of a mask.
pub(crate) const CLUSTER_TRIANGLES: usize = u32::BITS as usize;

/// An instance with triangles to draw in one window.
#[derive(Debug)]
pub(crate) struct CulledInstance<'a> {
    pub(crate) window: u32,
    pub(crate) placed: Placed<'a>,
    /// Those that cut it, in the mesh's frame.
    pub(crate) clip: Clip,
}

/// The triangles to draw of one cluster.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CulledCluster {
    /// An index into [`Culled::instances`].
    pub(crate) instance: usize,
    /// Its position among the clusters of that instance's mesh.
    pub(crate) index: usize,
    /// A bit for each triangle that passed the sieve.
    pub(crate) mask: u32,
}

/// Both lists go window by window.
#[derive(Debug, Default)]
pub(crate) struct Culled<'a> {
    pub(crate) instances: Vec<CulledInstance<'a>>,
    /// In the order of drawing. Of faces at one depth the first drawn stays, so this is the order in
    /// which the CPU engine breaks such ties.
    pub(crate) clusters: Vec<CulledCluster>,
}

impl<'a> Culled<'a> {
    pub(crate) fn of(job: &Job<'a>) -> Self {
        let mut culled = Self::default();
        for index in 0..job.window_count() {
            let (window, first) = (job.window(index), culled.clusters.len());
            let [near, far] = window.depth_range();
            let depths = [near, job.region.map_or(far, |region| far.min(region.far))];
            let mut add = |placed: &Placed<'a>| {
                if !placed.triangles().is_empty()
                    && !placed.is_masked()
                    && let Some(clip) = placed.clip_in_mesh()
                {
                    let instance = CulledInstance { window: index, placed: *placed, clip };
                    culled.add(job, &window, depths, instance);
                }
            };
            if let Some(region) = job.region {
                let surfaces = region.surfaces.iter().filter_map(|key| job.stage.instance(*key));
                surfaces.for_each(|placed| add(&placed));
            } else {
                job.stage.within(&window, far, add);
            }
            let Self { instances, clusters } = &mut culled;
            clusters[first..]
                .sort_by_key(|of| (instances[of.instance].placed.tie_order(), of.index));
        }
        culled
    }

    fn add(
        &mut self,
        job: &Job<'_>,
        window: &Window<'_>,
        depths: [f64; 2],
        instance: CulledInstance<'a>,
    ) {
        let (placed, first) = (&instance.placed, self.clusters.len());
        let (sieve, triangles) =
            (Sieve::new(window, job, placed, &instance.clip.planes), placed.triangles());
        placed.runs(window, depths, |run| {
            for primitive in run.filter(|&primitive| sieve.passes(&triangles[primitive])) {
                let (index, bit) =
                    (primitive / CLUSTER_TRIANGLES, 1 << (primitive % CLUSTER_TRIANGLES));
                match self.clusters[first..].last_mut() {
                    Some(last) if last.index == index => last.mask |= bit,
                    _ => self.clusters.push(CulledCluster {
                        instance: self.instances.len(),
                        index,
                        mask: bit,
                    }),
                }
            }
        });
        if self.clusters.len() > first {
            self.instances.push(instance);
        }
    }
}
