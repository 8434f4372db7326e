//! One glTF or point cloud, decoded once and ready to be placed as often as tiles use it.

use glam::{DAffine3, DVec3};
use pick_scene::{Warning, WarningKind};

use crate::budget::Budget;
use crate::data::Data;
use crate::error::Result;
use crate::geometry::{Part, Shape, Supplies};
use crate::json::{Int, objects};
use crate::needs::{Cost, Item, Needs, Occurrence};
use crate::nodes::Graph;
use crate::schema::{AssetInfo, Document};
use crate::source::Place;
use crate::warnings::Warnings;
use crate::{container, extensions, json};

pub(crate) struct Asset {
    pub(crate) items: Vec<Item>,
    pub(crate) shapes: Vec<Shape>,
    /// That of `CESIUM_RTC`: the Z-up point that positions are relative to.
    pub(crate) center: Option<DVec3>,
    /// Whether it needs no turn to lie in a tileset.
    pub(crate) is_z_up: bool,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) cost: Cost,
    /// What its property tables and masks' images take.
    extra_bytes: u64,
}

impl Asset {
    /// Decodes a glTF or GLB, and charges `budget` for one model of it.
    pub(crate) fn read(bytes: &[u8], place: Place, budget: &Budget) -> Result<Self> {
        let (json, binary_chunk) = container::split_gltf(bytes)?;
        json::check_growth(json, budget.limits)?;
        let document = parse(json)?;
        let mut warnings = Warnings::default();
        extensions::check(&document, &mut warnings)?;
        let graph = Graph::new(&document, budget.limits, &mut warnings)?;
        if graph.placements.is_empty() && document.meshes.len() > 0 {
            warnings.push(Warning::new(
                WarningKind::MissingData,
                "the default scene uses none of the file's meshes",
            ));
        }

        let data = Data::new(&document, binary_chunk, place, budget.limits);
        let needs = Needs::new(&data, &graph, &mut warnings)?;
        needs.charge(budget)?;
        let supplies = Supplies::new(&data, budget);
        let shapes = needs.build_shapes(&supplies, &graph, &mut warnings)?;
        let items = needs.items(&supplies, &mut warnings)?;
        let extra_bytes = supplies.kept_bytes();
        budget.kept_bytes.charge(extra_bytes)?;

        let center = document.extensions.rtc.as_ref().map(|rtc| DVec3::from(rtc.center));
        Ok(Self {
            items,
            shapes,
            center,
            is_z_up: false,
            warnings: warnings.into_vec(),
            cost: needs.cost,
            extra_bytes,
        })
    }

    /// One item of Z-up points, with the local id 0.
    pub(crate) fn of_points(points: Option<Part>, cost: Cost) -> Self {
        let copies = vec![DAffine3::IDENTITY.into()];
        let item = Item {
            node: Int(0),
            name: None,
            shape: 0,
            copies,
            table: None,
            is_visible: true,
            is_selectable: true,
        };
        let shapes = vec![Shape { parts: points.into_iter().collect() }];
        Self {
            items: vec![item],
            shapes,
            center: None,
            is_z_up: true,
            warnings: Vec::new(),
            cost,
            extra_bytes: 0,
        }
    }

    /// About how much memory it holds.
    pub(crate) fn byte_len(&self) -> u64 {
        let meshes = self
            .shapes
            .iter()
            .flat_map(|shape| &shape.parts)
            .map(|part| size_of::<Part>() + part.mesh.byte_len());
        let items = self
            .items
            .iter()
            .map(|item| size_of::<Item>() + item.copies.len() * size_of::<Occurrence>());
        meshes.chain(items).sum::<usize>() as u64 + self.cost.bytes + self.extra_bytes
    }
}

objects! {
    struct Header {
        "asset" => asset: AssetInfo,
    }
}

fn parse(json: &[u8]) -> Result<Document> {
    json::parse(json).map_err(|error| {
        // glTF 1.0 has objects where 2.0 has arrays; its version is the real cause.
        let version = json::parse::<Header>(json).map(|header| header.asset.version);
        version.ok().and_then(|version| extensions::check_version(&version).err()).unwrap_or(error)
    })
}
