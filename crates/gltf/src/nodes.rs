//! The node graph: checks it, and finds where each mesh of the default scene stands.
//!
//! Nothing here recurses, so a deep chain cannot overflow the stack.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use pick_scene::{Limit, Limits};

use crate::data::Data;
use crate::error::{Result, invalid};
use crate::json::{Int, Real};
use crate::schema::{Document, Node};

/// One occurrence of a node that holds a mesh.
pub(crate) struct Placement {
    pub(crate) node: Int,
    pub(crate) mesh: Int,
    pub(crate) gltf_from_node: DAffine3,
}

pub(crate) struct Graph {
    /// For every node, in the scene or not: a skin's joints may be either.
    pub(crate) gltf_from_node: Vec<DAffine3>,
    pub(crate) placements: Vec<Placement>,
    /// Subtrees that `KHR_node_visibility` switches off.
    pub(crate) invisible_nodes: usize,
}

impl Graph {
    pub(crate) fn new(document: &Document, limits: &Limits) -> Result<Self> {
        let nodes = &document.nodes;
        let order = children_first(nodes)?;
        let mut gltf_from_node: Vec<_> = nodes.iter().map(parent_from_node).collect();
        let mut has_parent = vec![false; nodes.len()];
        for &parent in order.iter().rev() {
            for child in nodes[parent].children.iter().map(|child| child.index()) {
                if !std::mem::replace(&mut has_parent[child], true) {
                    gltf_from_node[child] = gltf_from_node[parent] * gltf_from_node[child];
                }
            }
        }
        let roots = match (document.scene, document.scenes.first()) {
            (Some(scene), _) => scene.of(&document.scenes, "scene")?.nodes.clone(),
            (None, Some(first)) => first.nodes.clone(),
            (None, None) => {
                (0..nodes.len() as u32).map(Int).filter(|n| !has_parent[n.index()]).collect()
            }
        };
        check_size(nodes, &order, &roots, limits)?;

        let mut graph = Self { gltf_from_node, placements: Vec::new(), invisible_nodes: 0 };
        let mut stack: Vec<_> = roots.iter().rev().map(|&n| (n, DAffine3::IDENTITY)).collect();
        while let Some((index, gltf_from_parent)) = stack.pop() {
            let node = &nodes[index.index()];
            if node.extensions.visibility.as_ref().is_some_and(|v| v.visible == Some(false)) {
                graph.invisible_nodes += 1;
                continue;
            }
            let gltf_from_node = gltf_from_parent * parent_from_node(node);
            if let Some(mesh) = node.mesh {
                mesh.of(&document.meshes, "mesh")
                    .map_err(|e| e.at(format_args!("node {index}")))?;
                graph.placements.push(Placement { node: index, mesh, gltf_from_node });
            }
            stack.extend(node.children.iter().rev().map(|&child| (child, gltf_from_node)));
        }
        graph.placements.sort_by_key(|placement| placement.node);
        Ok(graph)
    }
}

/// All nodes, each after its children.
fn children_first(nodes: &[Node]) -> Result<Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mut states = vec![State::New; nodes.len()];
    let mut order = Vec::with_capacity(nodes.len());
    let mut stack = Vec::new();
    for start in 0..nodes.len() {
        if states[start] == State::New {
            states[start] = State::Open;
            stack.push((start, nodes[start].children.iter()));
        }
        while let Some((parent, children)) = stack.last_mut() {
            let Some(&child) = children.next() else {
                states[*parent] = State::Done;
                order.push(*parent);
                stack.pop();
                continue;
            };
            let node = child.of(nodes, "child").map_err(|e| e.at(format_args!("node {parent}")))?;
            match states[child.index()] {
                State::Open => {
                    return Err(invalid!(
                        "the nodes form a cycle: node {child} is its own ancestor"
                    ));
                }
                State::New => {
                    states[child.index()] = State::Open;
                    stack.push((child.index(), node.children.iter()));
                }
                State::Done => {}
            }
        }
    }
    Ok(order)
}

/// Counts the scene without walking it. glTF forbids a second parent, yet viewers draw such a node
/// once for each, and then sixty nodes can stand for 2^60.
fn check_size(nodes: &[Node], order: &[usize], roots: &[Int], limits: &Limits) -> Result<()> {
    let mut sizes = vec![(0, 0); nodes.len()];
    let visits_and_depth = |list: &[Int], sizes: &[(u64, u64)]| {
        list.iter().try_fold((0, 0), |(visits, depth): (u64, u64), node| -> Result<_> {
            let size = node.of(sizes, "the scene's node")?;
            Ok((visits.saturating_add(size.0), depth.max(size.1)))
        })
    };
    for &node in order {
        let (visits, depth) = visits_and_depth(&nodes[node].children, &sizes)?;
        sizes[node] = (visits.saturating_add(1), depth + 1);
    }
    let (visits, depth) = visits_and_depth(roots, &sizes)?;
    limits.check(Limit::Instances, visits)?;
    limits.check(Limit::Nesting, depth)?;
    Ok(limits.check_room(visits, [], 1)?)
}

fn parent_from_node(node: &Node) -> DAffine3 {
    fn plain<const N: usize>(numbers: [Real; N]) -> [f64; N] {
        numbers.map(f64::from)
    }
    match &node.matrix {
        Some(matrix) => from_columns(&plain(**matrix)),
        None => {
            compose(node.translation.map(plain), node.rotation.map(plain), node.scale.map(plain))
        }
    }
}

pub(crate) fn from_columns(matrix: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(matrix))
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    // Viewers apply the quaternion as written, without normalising it, and so must a pick. Spelled
    // out because glam's own conversion may assert a unit length.
    let q = rotation.map_or(DQuat::IDENTITY, DQuat::from_array);
    let turn = |v: DVec3| v + 2.0 * q.xyz().cross(q.xyz().cross(v) + q.w * v);
    let [x, y, z] = scale.unwrap_or([1.0; 3]);
    let translation = translation.map_or(DVec3::ZERO, DVec3::from);
    DAffine3::from_cols(turn(DVec3::X) * x, turn(DVec3::Y) * y, turn(DVec3::Z) * z, translation)
}

/// How often `EXT_mesh_gpu_instancing` draws the node's mesh; `None` without it.
pub(crate) fn instance_count(node: &Node, data: &Data) -> Result<Option<Int>> {
    let mut count = None;
    for &accessor in node.extensions.instancing.iter().flat_map(|i| i.attributes.values()) {
        let this = data.accessor(accessor)?.count;
        if *count.get_or_insert(this) != this {
            return Err(invalid!("its instancing attributes differ in count"));
        }
    }
    Ok(count)
}

/// `node_from_instance` for each time that the node's mesh is drawn.
pub(crate) fn instance_transforms(node: &Node, data: &Data) -> Result<Vec<DAffine3>> {
    let (Some(count), Some(instancing)) =
        (instance_count(node, data)?, &node.extensions.instancing)
    else {
        return Ok(vec![DAffine3::IDENTITY]);
    };
    let array = |name, width| instancing.attributes.get(name).map(|&a| data.array(a, width));
    let translations = array("TRANSLATION", 3).transpose()?;
    let rotations = array("ROTATION", 4).transpose()?;
    let scales = array("SCALE", 3).transpose()?;
    let transform = |i| {
        compose(
            translations.as_ref().map(|array| array.numbers(i)),
            rotations.as_ref().map(|array| array.numbers(i)),
            scales.as_ref().map(|array| array.numbers(i)),
        )
    };
    Ok((0..count.index()).map(transform).collect())
}
