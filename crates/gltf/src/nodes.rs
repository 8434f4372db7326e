//! The node graph: checks it, and finds where each mesh of the default scene stands.
//!
//! Nothing here recurses, so a deep chain cannot overflow the stack.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use pick_geometry::order::sort_rising;
use pick_scene::{Limit, Limits};

use crate::error::{Result, invalid};
use crate::json::{Flag, Int, Real};
use crate::schema::{Document, Node, NodeExtensions};
use crate::warnings::Warnings;

/// A viewer never looks at a node that starts hidden, so a fault in it must not cost the file.
pub(crate) const HIDDEN_NODE_LOST: &str = "a node that starts hidden is left out";

/// One occurrence of a node that holds a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) node: Int,
    pub(crate) gltf_from_node: DAffine3,
    /// `KHR_node_visibility` and `KHR_node_selectability` switch off a node and all below it.
    pub(crate) is_visible: bool,
    pub(crate) is_selectable: bool,
}

impl Placement {
    /// That of a node in this one.
    fn of_child(self, index: Int, node: &Node) -> Self {
        let NodeExtensions { visibility, selectability, .. } = &node.extensions;
        Self {
            node: index,
            gltf_from_node: self.gltf_from_node * parent_from_node(node),
            is_visible: self.is_visible && visibility.visible != Some(Flag(false)),
            is_selectable: self.is_selectable && selectability.selectable != Some(Flag(false)),
        }
    }
}

pub(crate) struct Graph {
    /// For every node, in the scene or not: a skin's joints may be either.
    pub(crate) gltf_from_node: Vec<DAffine3>,
    /// By node. One that is shown under some of its parents has only those.
    pub(crate) placements: Vec<Placement>,
}

impl Graph {
    pub(crate) fn new(
        document: &Document,
        limits: &Limits,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let nodes = &document.nodes;
        // What is broken or out of range is refused only once the scene comes to it.
        let is_node = |child: &usize| *child < nodes.len();
        let children_of =
            |node: &Node| node.children.iter().map(|child| child.index()).filter(is_node).collect();
        let children: Vec<Vec<usize>> =
            nodes.iter().map(|node| node.map(children_of).unwrap_or_default()).collect();
        let order = children_first(&children)?;
        let mut gltf_from_node: Vec<DAffine3> =
            nodes.iter().map(|node| node.map(parent_from_node).unwrap_or_default()).collect();
        let mut has_parent = vec![false; nodes.len()];
        for &parent in order.iter().rev() {
            for &child in &children[parent] {
                if !std::mem::replace(&mut has_parent[child], true) {
                    gltf_from_node[child] = gltf_from_node[parent] * gltf_from_node[child];
                }
            }
        }
        let roots = match document.scene.or((document.scenes.len() > 0).then_some(Int(0))) {
            Some(scene) => document.scenes.at(scene, "scene")?.nodes.clone(),
            None => (0..nodes.len() as u32).map(Int).filter(|n| !has_parent[n.index()]).collect(),
        };
        check_size(&children, &order, &roots, limits)?;
        Ok(Self { gltf_from_node, placements: placements(document, &roots, warnings)? })
    }
}

fn placements(
    document: &Document,
    roots: &[Int],
    warnings: &mut Warnings,
) -> Result<Vec<Placement>> {
    let top = Placement {
        node: Int(0),
        gltf_from_node: DAffine3::IDENTITY,
        is_visible: true,
        is_selectable: true,
    };
    let (mut stack, mut found) =
        (Vec::from_iter(roots.iter().rev().map(|&root| (root, top))), Vec::new());
    while let Some((index, parent)) = stack.pop() {
        let node = match document.nodes.at(index, "node") {
            Err(error) if !parent.is_visible => {
                warnings.push(error.to_warning(HIDDEN_NODE_LOST));
                continue;
            }
            node => node?,
        };
        let own = parent.of_child(index, node);
        found.extend(node.mesh.map(|_| own));
        stack.extend(node.children.iter().rev().map(|&child| (child, own)));
    }
    sort_rising(&mut found, |own| 2.0 * f64::from(own.node.0) + f64::from(!own.is_visible));
    found.dedup_by(|later, earlier| {
        later.node == earlier.node && later.is_visible != earlier.is_visible
    });
    Ok(found)
}

/// All nodes, each after its children.
fn children_first(children: &[Vec<usize>]) -> Result<Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mut states = vec![State::New; children.len()];
    let mut order = Vec::with_capacity(children.len());
    let mut stack = Vec::new();
    for start in 0..children.len() {
        if states[start] == State::New {
            states[start] = State::Open;
            stack.push((start, children[start].iter()));
        }
        while let Some((parent, rest)) = stack.last_mut() {
            let Some(&child) = rest.next() else {
                states[*parent] = State::Done;
                order.push(*parent);
                stack.pop();
                continue;
            };
            match states[child] {
                State::Open => {
                    return Err(invalid!(
                        "the nodes form a cycle: node {child} is its own ancestor"
                    ));
                }
                State::New => {
                    states[child] = State::Open;
                    stack.push((child, children[child].iter()));
                }
                State::Done => {}
            }
        }
    }
    Ok(order)
}

/// Counts the scene without walking it. glTF forbids a second parent, yet viewers draw such a node
/// once for each, and then sixty nodes can stand for 2^60.
fn check_size(
    children: &[Vec<usize>],
    order: &[usize],
    roots: &[Int],
    limits: &Limits,
) -> Result<()> {
    let mut sizes = vec![(0, 0); children.len()];
    let add = |(visits, depth): (u64, u64), size: &(u64, u64)| {
        (visits.saturating_add(size.0), depth.max(size.1))
    };
    for &node in order {
        let (visits, depth) = children[node].iter().map(|&child| &sizes[child]).fold((0, 0), add);
        sizes[node] = (visits.saturating_add(1), depth + 1);
    }
    let (visits, depth) = roots.iter().filter_map(|root| sizes.get(root.index())).fold((0, 0), add);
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

pub(crate) fn compose(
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
