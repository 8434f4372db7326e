//! What the default scene needs: counted from the JSON first, and only then built.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::DAffine3;
use pick_core::LocalId;
use serde_json::Value;

use crate::budget::Budget;
use crate::data::{Data, Lazy};
use crate::error::{GltfError, Result};
use crate::features::IDS_LOST;
use crate::geometry::{Plan, Pose, Shape, Supplies, joint_matrices};
use crate::instancing;
use crate::json::Int;
use crate::nodes::{Graph, HIDDEN_NODE_LOST, Placement};
use crate::parallel::in_parallel;
use crate::properties::{PROPERTIES_LOST, Table};
use crate::warnings::Warnings;

/// Where something is drawn once, and the feature that all of it is there.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence {
    pub(crate) outer_from_own: DAffine3,
    pub(crate) feature_id: Option<u32>,
}

impl From<DAffine3> for Occurrence {
    fn from(outer_from_own: DAffine3) -> Self {
        Self { outer_from_own, feature_id: None }
    }
}

/// A node that holds a mesh.
pub(crate) struct Item {
    pub(crate) node: Int,
    pub(crate) name: Option<String>,
    pub(crate) shape: usize,
    /// In the glTF's frame.
    pub(crate) copies: Vec<Occurrence>,
    /// That of the copies' feature ids.
    pub(crate) table: Option<Table>,
    pub(crate) is_visible: bool,
    pub(crate) is_selectable: bool,
}

/// What one model of an asset adds to a load, beyond the meshes that all its models share.
#[derive(Default)]
pub(crate) struct Cost {
    pub(crate) triangles: u64,
    pub(crate) instances: u64,
    pub(crate) bytes: u64,
}

impl Cost {
    /// For a model that draws the asset so many times.
    pub(crate) fn charge(&self, budget: &Budget, copies: u64) -> Result<()> {
        budget.triangles.charge(self.triangles.saturating_mul(copies))?;
        budget.instances.charge(self.instances.saturating_mul(copies))?;
        budget.kept_bytes.charge(self.bytes)
    }
}

/// A shape to build, and the first node that needs it.
struct Job {
    node: Int,
    mesh: Int,
    skin: Option<Int>,
    /// Whether a node that starts visible needs it.
    is_shown: bool,
}

/// A mesh, the bits of a node's weights, and the node if it has a skin.
type ShapeKey = (Int, Option<Vec<u64>>, Option<Int>);

/// What the default scene needs, found before any binary data is touched.
#[derive(Default)]
pub(crate) struct Needs<'g> {
    plans: BTreeMap<Int, Plan>,
    jobs: Vec<Job>,
    job_of_shape: BTreeMap<ShapeKey, usize>,
    /// The placements and the job of each item.
    items: Vec<(&'g [Placement], usize)>,
    pub(crate) cost: Cost,
}

/// The value, or `None` and a warning if only what starts hidden has failed.
fn unless_hidden<T>(
    outcome: Result<T>,
    is_shown: bool,
    warnings: &mut Warnings,
) -> Result<Option<T>> {
    if is_shown { outcome.map(Some) } else { warnings.survive(outcome, HIDDEN_NODE_LOST) }
}

impl<'g> Needs<'g> {
    pub(crate) fn new(data: &Data, graph: &'g Graph, warnings: &mut Warnings) -> Result<Self> {
        let mut needs = Self::default();
        for placements in graph.placements.chunk_by(|a, b| a.node == b.node) {
            let added = needs.add(data, placements, warnings);
            unless_hidden(added, placements[0].is_visible, warnings)?;
        }
        Ok(needs)
    }

    fn add(
        &mut self,
        data: &Data,
        placements: &'g [Placement],
        warnings: &mut Warnings,
    ) -> Result<()> {
        let index = placements[0].node;
        let (node, in_node) = (&data.document.nodes[index], |error: GltfError| {
            error.at(format_args!("node {index}"))
        });
        let mesh = node.mesh.expect("only such nodes are placed");
        data.document.meshes.at(mesh, "mesh").map_err(in_node)?;
        let plan = match self.plans.entry(mesh) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Plan::new(data, mesh)?),
        };
        let copies = instancing::count(node, data).map_err(in_node)?;
        if copies.is_some() && node.skin.is_some() {
            warnings.unsupported(format!("node {index} is instanced, so its skin is not read"));
        }
        let skin = node.skin.filter(|_| copies.is_none());

        let uses = copies.map_or(1, Int::wide).saturating_mul(placements.len() as u64);
        let add =
            |sum: &mut u64, each: u64| *sum = sum.saturating_add(each.saturating_mul(uses.max(1)));
        add(&mut self.cost.triangles, plan.elements);
        add(&mut self.cost.instances, plan.part_count().max(1) as u64);
        self.cost.bytes += node.name.as_str().map_or(0, |name| name.len() as u64);

        let weights = node
            .weights
            .as_ref()
            .map(|weights| weights.iter().map(|&w| f64::from(w).to_bits()).collect());
        let job =
            *self.job_of_shape.entry((mesh, weights, skin.map(|_| index))).or_insert_with(|| {
                self.jobs.push(Job { node: index, mesh, skin, is_shown: false });
                self.jobs.len() - 1
            });
        self.jobs[job].is_shown |= placements[0].is_visible;
        self.items.push((placements, job));
        Ok(())
    }

    /// Charges `budget` for one model and its meshes, and sees that there is memory for them.
    pub(crate) fn charge(&self, budget: &Budget) -> Result<()> {
        self.cost.charge(budget, 1)?;
        let corner_bytes = self.jobs.iter().map(|job| self.plans[&job.mesh].bytes);
        corner_bytes.clone().try_for_each(|bytes| budget.kept_bytes.charge(bytes))?;
        let threads = pick_geometry::parallel::current_num_threads();
        Ok(budget.limits.check_room(self.cost.instances, corner_bytes, threads)?)
    }

    pub(crate) fn build_shapes(
        &self,
        supplies: &Supplies,
        graph: &Graph,
        warnings: &mut Warnings,
    ) -> Result<Vec<Shape>> {
        let (data, document) = (supplies.data, supplies.data.document);
        let skins = Lazy::list(document.skins.len());
        let pose = |node: Int, index: Int| -> Result<Pose> {
            let skin = document.skins.at(index, "skin")?;
            let joints = skins[index.index()]
                .get(|| joint_matrices(skin, data, &graph.gltf_from_node))
                .map_err(|error| error.at(format_args!("skin {index}")))?;
            Ok(Pose { joints, gltf_from_node: graph.gltf_from_node[node.index()] })
        };
        let build = |&Job { node, mesh, skin, .. }: &Job, warnings: &mut Warnings| {
            let pose = skin.map(|skin| pose(node, skin)).transpose();
            let pose = pose.map_err(|error| error.at(format_args!("node {node}")))?;
            let weights =
                document.nodes[node].weights.as_ref().unwrap_or(&document.meshes[mesh].weights);
            let weights: Vec<f64> = weights.iter().copied().map(f64::from).collect();
            self.plans[&mesh].build(supplies, &weights, pose, warnings)
        };
        let built = in_parallel(&self.jobs, |job| {
            let mut own = Warnings::default();
            let shape = unless_hidden(build(job, &mut own), job.is_shown, &mut own)?;
            Ok((shape.unwrap_or_default(), own))
        })?;
        let shapes = built.into_iter().zip(&self.jobs).map(|((shape, own), job)| {
            warnings.add_all(own, |warning| warning.with_item(LocalId(job.node.0)));
            shape
        });
        Ok(shapes.collect())
    }

    pub(crate) fn items(&self, supplies: &Supplies, warnings: &mut Warnings) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for &(placements, shape) in &self.items {
            let item = self.item(supplies, placements, shape, warnings);
            items.extend(unless_hidden(item, placements[0].is_visible, warnings)?);
        }
        Ok(items)
    }

    fn item(
        &self,
        supplies: &Supplies,
        placements: &[Placement],
        shape: usize,
        warnings: &mut Warnings,
    ) -> Result<Item> {
        let Placement { node: index, is_visible, .. } = placements[0];
        let (data, in_node) =
            (supplies.data, |error: GltfError| error.at(format_args!("node {index}")));
        let node = &data.document.nodes[index];
        let transforms = instancing::transforms(node, data).map_err(in_node)?;
        let (ids, table) = warnings
            .survive(instancing::features(node, data).map_err(in_node), IDS_LOST)?
            .flatten()
            .unzip();
        let table = table.flatten().map(|table| supplies.tables.get(table, warnings)).transpose();
        let copies_at = |place: &Placement| {
            let (gltf_from_node, ids) = (place.gltf_from_node, ids.as_ref());
            (0..).zip(&transforms).map(move |(index, node_from_copy)| Occurrence {
                outer_from_own: gltf_from_node * *node_from_copy,
                feature_id: ids.and_then(|ids| ids.at(index)),
            })
        };
        Ok(Item {
            node: index,
            name: match &node.name {
                Value::Number(number) => Some(number.to_string()),
                other => other.as_str().map(str::to_owned),
            },
            shape,
            copies: match self.jobs[shape].skin {
                Some(_) => vec![DAffine3::IDENTITY.into()],
                None => placements.iter().flat_map(copies_at).collect(),
            },
            table: warnings.survive(table, PROPERTIES_LOST)?.flatten(),
            is_visible,
            is_selectable: placements.iter().any(|place| place.is_selectable),
        })
    }
}
