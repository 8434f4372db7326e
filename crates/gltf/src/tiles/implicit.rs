//! Implicit tiling: a quadtree or an octree whose tiles are named by their coordinates.

use glam::{DVec3, U64Vec3};

use super::schema::ImplicitTiling;
use super::volume::Bounds;
use crate::address::Address;
use crate::error::{Result, invalid, quoted};

/// Deeper tiles have no coordinates, and are smaller than f64 can place.
const MAX_LEVELS: u32 = 64;
const VARIABLES: [&str; 4] = ["{level}", "{x}", "{y}", "{z}"];

/// How the tiles of one subtree file are numbered.
#[derive(Clone, Copy)]
pub(super) struct Branching {
    /// 2 for a quadtree, and 3 for an octree.
    axes: u32,
    pub(super) subtree_levels: u32,
}

impl Branching {
    pub(super) const fn children(self) -> u64 {
        1 << self.axes
    }

    /// How many tiles a subtree has on a level, and on all those above it.
    pub(super) const fn tiles_on_and_above(self, level: u32) -> [u64; 2] {
        let on_level = self.children().saturating_pow(level);
        [on_level, (on_level - 1) / (self.children() - 1)]
    }
}

pub(super) struct Implicit {
    pub(super) branching: Branching,
    pub(super) levels: u32,
    /// A template.
    pub(super) subtrees: Address,
}

impl Implicit {
    pub(super) fn new(tiling: &ImplicitTiling, base: &Address) -> Result<Self> {
        let axes = match tiling.scheme.as_str() {
            "QUADTREE" => 2,
            "OCTREE" => 3,
            other => return Err(invalid!("the subdivisionScheme {} is unknown", quoted(other))),
        };
        let levels = tiling
            .available_levels
            .map(|own| own.0)
            .or(tiling.maximum_level.map(|own| own.0.saturating_add(1)));
        let (Some(levels @ 1..), subtree_levels @ 1..) = (levels, tiling.subtree_levels.0) else {
            return Err(invalid!("availableLevels and subtreeLevels must be 1 or more"));
        };
        Ok(Self {
            branching: Branching { axes, subtree_levels },
            levels: levels.min(MAX_LEVELS),
            subtrees: tiling.subtrees.address(base)?,
        })
    }

    /// Gives a template all the variables, which it lacks if they are in the query.
    pub(super) fn tell_apart(&self, name: &mut String) {
        let variables = &VARIABLES[..=self.branching.axes as usize];
        if !variables.iter().all(|variable| name.contains(variable)) {
            *name = format!("{name}#{}", variables.join("/"));
        }
    }
}

/// One tile of an implicit tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub(super) level: u32,
    coordinates: U64Vec3,
    /// Its place among those of its level in its subtree, in Morton order.
    pub(super) morton: u64,
}

impl Cell {
    /// The level within its subtree, whose root has 0.
    pub(super) const fn inner_level(self, branching: Branching) -> u32 {
        self.level % branching.subtree_levels
    }

    /// A child that starts a subtree still has its place in this one, which is its bit there.
    pub(super) fn child(self, index: u64, branching: Branching) -> Self {
        let above = if self.inner_level(branching) == 0 { 0 } else { self.morton };
        let coordinates = 2 * self.coordinates + (U64Vec3::new(index, index >> 1, index >> 2) & 1);
        Self {
            level: self.level + 1,
            coordinates,
            morton: above.saturating_mul(branching.children()).saturating_add(index),
        }
    }

    /// Its bit among all the tiles of its subtree.
    pub(super) const fn bit(self, branching: Branching) -> u64 {
        match self.inner_level(branching) {
            0 => 0,
            level => branching.tiles_on_and_above(level)[1].saturating_add(self.morton),
        }
    }

    /// Its part of the root's volume.
    pub(super) fn bounds(self, root: Bounds, branching: Branching) -> Bounds {
        let count = 2_f64.powi(self.level as i32);
        root.part(
            self.coordinates.as_dvec3(),
            DVec3::new(count, count, if branching.axes == 3 { count } else { 1.0 }),
        )
    }

    pub(super) fn fill(self, template: &str) -> String {
        let values =
            [self.level.into(), self.coordinates.x, self.coordinates.y, self.coordinates.z];
        let (mut filled, mut rest) = (String::with_capacity(template.len()), template);
        while let Some(start) = rest.bytes().position(|byte| byte == b'{') {
            let known = VARIABLES
                .iter()
                .zip(values)
                .find(|(variable, _)| rest[start..].starts_with(**variable));
            filled.push_str(&rest[..start]);
            match known {
                Some((_, value)) => filled.push_str(itoa::Buffer::new().format(value)),
                None => filled.push('{'),
            }
            rest = &rest[start + known.map_or(1, |(variable, _)| variable.len())..];
        }
        filled + rest
    }
}
