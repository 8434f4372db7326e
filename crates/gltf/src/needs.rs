//! What the default scene needs: counted from the JSON first, and only then built.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::DAffine3;

use crate::budget::Budget;
use crate::data::{Data, Lazy};
use crate::error::Result;
use crate::geometry::{Plan, Pose, Shape, joint_matrices};
use crate::json::Int;
use crate::nodes::{Graph, instance_count, instance_transforms};
use crate::parallel::in_parallel;
use crate::warnings::Warnings;

/// A node that holds a mesh.
pub(crate) struct Item {
    pub(crate) node: Int,
    pub(crate) name: Option<String>,
    pub(crate) shape: usize,
    pub(crate) gltf_from_shape: Vec<DAffine3>,
}

/// What one model of an asset adds to a load, beyond the meshes that all its models share.
#[derive(Default)]
pub(crate) struct Cost {
    triangles: u64,
    instances: u64,
    bytes: u64,
}

impl Cost {
    pub(crate) fn charge(&self, budget: &Budget) -> Result<()> {
        budget.triangles.charge(self.triangles)?;
        budget.instances.charge(self.instances)?;
        budget.kept_bytes.charge(self.bytes)
    }
}

/// A shape to build, and the first node that needs it.
pub(crate) struct Job {
    pub(crate) node: Int,
    mesh: Int,
    skin: Option<Int>,
}

/// What the default scene needs, found before any binary data is touched.
#[derive(Default)]
pub(crate) struct Needs {
    plans: BTreeMap<Int, Plan>,
    pub(crate) jobs: Vec<Job>,
    /// The job of each item.
    item_jobs: Vec<usize>,
    pub(crate) cost: Cost,
}

impl Needs {
    pub(crate) fn new(data: &Data, graph: &Graph, warnings: &mut Warnings) -> Result<Self> {
        let mut needs = Self::default();
        let mut job_of_shape = BTreeMap::new();
        for placements in graph.placements.chunk_by(|a, b| a.node == b.node) {
            let (index, mesh) = (placements[0].node, placements[0].mesh);
            let node = &data.document.nodes[index.index()];
            let plan = match needs.plans.entry(mesh) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(Plan::new(data, mesh)?),
            };
            let copies =
                instance_count(node, data).map_err(|e| e.at(format_args!("node {index}")))?;
            if copies.is_some() && node.skin.is_some() {
                warnings.unsupported(format!("node {index} is instanced, so its skin is not read"));
            }
            let skin = node.skin.filter(|_| copies.is_none());

            let uses = copies.map_or(1, Int::wide).saturating_mul(placements.len() as u64);
            let add = |sum: &mut u64, each: u64| {
                *sum = sum.saturating_add(each.saturating_mul(uses.max(1)))
            };
            add(&mut needs.cost.triangles, plan.elements);
            add(&mut needs.cost.instances, plan.part_count().max(1) as u64);
            needs.cost.bytes += node.name.as_ref().map_or(0, |name| name.len() as u64);

            let weights: Option<Vec<u64>> = node
                .weights
                .as_ref()
                .map(|weights| weights.iter().map(|&w| f64::from(w).to_bits()).collect());
            let job =
                job_of_shape.entry((mesh, weights, skin.map(|_| index))).or_insert_with(|| {
                    needs.jobs.push(Job { node: index, mesh, skin });
                    needs.jobs.len() - 1
                });
            needs.item_jobs.push(*job);
        }
        Ok(needs)
    }

    /// Charges `budget` for one model and its meshes, and sees that there is memory for them.
    pub(crate) fn charge(&self, budget: &Budget) -> Result<()> {
        self.cost.charge(budget)?;
        let corner_bytes = self.jobs.iter().map(|job| self.plans[&job.mesh].bytes);
        corner_bytes.clone().try_for_each(|bytes| budget.kept_bytes.charge(bytes))?;
        let threads = rayon::current_num_threads();
        Ok(budget.limits.check_room(self.cost.instances, corner_bytes, threads)?)
    }

    pub(crate) fn build_shapes(
        &self,
        data: &Data,
        graph: &Graph,
        budget: &Budget,
    ) -> Result<Vec<Shape>> {
        let document = data.document;
        let skins = Lazy::list(document.skins.len());
        let pose = |node: Int, index: Int| -> Result<Pose> {
            let skin = index.of(&document.skins, "skin")?;
            let joints = skins[index.index()]
                .get(|| joint_matrices(skin, data, &graph.gltf_from_node))
                .map_err(|error| error.at(format_args!("skin {index}")))?;
            Ok(Pose { joints, gltf_from_node: graph.gltf_from_node[node.index()] })
        };
        let build = |&Job { node, mesh, skin }: &Job| {
            let pose = skin.map(|skin| pose(node, skin)).transpose();
            let pose = pose.map_err(|error| error.at(format_args!("node {node}")))?;
            let weights = document.nodes[node.index()].weights.as_ref();
            let weights = weights.unwrap_or(&document.meshes[mesh.index()].weights);
            let weights: Vec<f64> = weights.iter().copied().map(f64::from).collect();
            self.plans[&mesh].build(data, &weights, pose, budget)
        };
        in_parallel(&self.jobs, build)
    }

    pub(crate) fn items(&self, data: &Data, graph: &Graph) -> Result<Vec<Item>> {
        let by_node = graph.placements.chunk_by(|a, b| a.node == b.node);
        by_node
            .zip(&self.item_jobs)
            .map(|(placements, &shape)| {
                let index = placements[0].node;
                let node = &data.document.nodes[index.index()];
                let copies = instance_transforms(node, data)
                    .map_err(|error| error.at(format_args!("node {index}")))?;
                let gltf_from_shape = match self.jobs[shape].skin {
                    Some(_) => vec![DAffine3::IDENTITY],
                    None => placements
                        .iter()
                        .flat_map(|place| copies.iter().map(|copy| place.gltf_from_node * *copy))
                        .collect(),
                };
                Ok(Item { node: index, name: node.name.clone(), shape, gltf_from_shape })
            })
            .collect()
    }
}
