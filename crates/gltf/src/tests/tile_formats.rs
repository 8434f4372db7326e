use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, PointAttribute, PointCloud,
    PointCloudEncoder,
};
use glam::DVec3;
use pick_core::{ItemId, LocalId, ModelId};
use pick_geometry::globe::on_globe;
use pick_scene::{Limit, Limits, Model};
use serde_json::{Value, json};

use super::file::{File, container, float_bytes, square_corners, words};
use super::folder::{Folder, leaf, shift, tileset};
use super::{assert_limit, assert_near, assert_refused, corners, hit_at, properties_of, scene_of};
use crate::{GltfError, NoResolver, is_gltf, is_tileset, read};

/// A tile with its two tables, each as JSON and a binary part.
pub(super) fn tile(
    magic: &[u8; 4],
    tables: [(Value, &[u8]); 2],
    header_end: &[usize],
    body: &[u8],
) -> Vec<u8> {
    let parts = tables.map(|(json, binary)| {
        [if json.is_null() { Vec::new() } else { json.to_string().into() }, binary.to_vec()]
    });
    let lengths: Vec<usize> = parts.as_flattened().iter().map(Vec::len).collect();
    container(
        magic,
        1,
        &[&words(&lengths), &words(header_end), &parts.concat().concat(), body].concat(),
    )
}

pub(super) fn i3dm(table: Value, binary: &[u8]) -> Vec<u8> {
    let names = (json!({"name": ["ash", "birch", "cedar"]}), &[][..]);
    tile(b"i3dm", [(table, binary), names], &[1], &File::square().glb())
}

fn at(byte_offset: usize) -> Value {
    json!({"byteOffset": byte_offset})
}

fn short_bytes(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn try_read(bytes: &[u8]) -> Result<Model, GltfError> {
    read(bytes, &NoResolver, &Limits::default())
}

#[test]
fn an_instance_is_scaled_and_turned_outside_the_turn_to_z_up() {
    let table = json!({
        "INSTANCES_LENGTH": 1, "RTC_CENTER": [6378137.001, 0, 0], "POSITION": at(0), "NORMAL_RIGHT": at(12),
        "NORMAL_UP": at(24), "SCALE": at(36), "SCALE_NON_UNIFORM": at(40), "EAST_NORTH_UP": true,
    });
    let binary = float_bytes(&[1.0, 2.0, 3.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 2.0, 5.0, 1.0, 7.0]);
    // The square's x follows right, and its y, which is the model's top, follows right × up.
    let wanted = square_corners(|[x, y, _]| [6378138.001 + 14.0 * y, 2.0 + 10.0 * x, 3.0]);
    assert_near(&corners(&try_read(&i3dm(table, &binary)).unwrap()), &wanted, 1e-8);
}

#[test]
fn an_instance_does_not_scale_the_centre_of_its_gltf() {
    let mut file = File::square();
    file.json["extensions"] = json!({"CESIUM_RTC": {"center": [100, 0, 0]}});
    let table = json!({"INSTANCES_LENGTH": 1, "POSITION": at(0), "SCALE": at(12)});
    let tables = [(table, &float_bytes(&[0.0, 0.0, 0.0, 2.0])[..]), (json!({}), &[][..])];
    let model = try_read(&tile(b"i3dm", tables, &[1], &file.glb())).unwrap();
    assert_eq!(corners(&model), square_corners(|[x, y, _]| [100.0 + 2.0 * x, 0.0, 2.0 * y]));
}

#[test]
fn quantised_positions_stay_f64_and_encoded_normals_turn() {
    let table = json!({
        "INSTANCES_LENGTH": 1, "POSITION_QUANTIZED": at(0), "NORMAL_RIGHT_OCT32P": at(6), "NORMAL_UP_OCT32P": at(10),
        "QUANTIZED_VOLUME_OFFSET": [6378137.001, 0, 0], "QUANTIZED_VOLUME_SCALE": [65.535, 10, 10],
    });
    // Right is −x, and up is −z, which is in the corners.
    let binary = short_bytes(&[1, 65535, 0, 0, 32768, 65535, 65535]);
    let found = corners(&try_read(&i3dm(table, &binary)).unwrap());
    assert_near(&found[..1], &[[6378137.002, 10.0, 0.0]], 1e-8);
    assert_near(&found, &square_corners(|[x, y, _]| [6378137.002 - x, 10.0 - y, 0.0]), 1e-4);
}

#[test]
fn east_north_up_follows_the_ellipsoid_s_normal() {
    let (longitude, latitude) = (0.3, 0.8);
    let place = on_globe(longitude, latitude, 0.0);
    let table = json!({"INSTANCES_LENGTH": 1, "RTC_CENTER": place.to_array(), "POSITION": [0, 0, 0], "EAST_NORTH_UP": true});
    let (east, up) = (
        DVec3::new(-longitude.sin(), longitude.cos(), 0.0),
        on_globe(longitude, latitude, 1.0) - place,
    );
    let wanted = square_corners(|[x, y, _]| (place + east * x + up * y).to_array());
    assert_near(&corners(&try_read(&i3dm(table, &[])).unwrap()), &wanted, 1e-8);
}

pub(super) fn three_trees(batch_ids: bool) -> Vec<u8> {
    let ids = batch_ids.then(|| json!({"byteOffset": 36, "componentType": "UNSIGNED_BYTE"}));
    let positions = float_bytes(&[0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 4.0, 0.0, 0.0]);
    let lying = json!({"INSTANCES_LENGTH": 3, "POSITION": at(0), "BATCH_ID": ids, "NORMAL_RIGHT": ([[1, 0, 0]; 3].concat()), "NORMAL_UP": ([[0, 0, -1]; 3].concat())});
    i3dm(lying, &[&positions[..], &[2, 0, 2]].concat())
}

#[test]
fn each_instance_is_a_feature_that_has_properties_and_can_be_hidden() {
    for (batch_ids, names, left) in [
        (false, ["ash", "birch", "cedar"], [true, true, false]),
        (true, ["cedar", "ash", "cedar"], [false, true, false]),
    ] {
        let mut scene = scene_of(try_read(&three_trees(batch_ids)).unwrap());
        let places = [0.7, 2.7, 4.7].map(|x| [x, 0.2]);
        assert_eq!(
            places.map(|at| scene.properties(&hit_at(&scene, at).unwrap())["name"].clone()),
            names
        );
        let item = ItemId::new(ModelId(0), LocalId(0));
        scene.set_features_visible(item, [2], false).unwrap();
        assert_eq!(places.map(|at| hit_at(&scene, at).is_some()), left);
        let drawn = scene.drawn(ModelId(0), &super::folder::down_from([0.0; 3])).count();
        assert_eq!(drawn, left.iter().filter(|&&is_left| is_left).count());
        scene.set_features_visible(item, [2], true).unwrap();
        assert!(places.iter().all(|&at| hit_at(&scene, at).is_some()));
    }
}

#[test]
fn a_gltf_that_many_i3dm_name_is_shared_and_counted_for_each_instance() {
    let table = json!({"INSTANCES_LENGTH": 2, "POSITION": [0, 0, 0, 5, 0, 0]});
    let outside = tile(b"i3dm", [(table, &[]), (Value::Null, &[])], &[0], b"../tree.glb \0\0");
    let folder = |limits| {
        Folder { limits, ..Folder::default() }
            .with("t/a.i3dm", outside.clone())
            .with("t/b.i3dm", outside.clone())
    };
    let root = tileset(json!({"children": [leaf("t/a.i3dm"), leaf("t/b.i3dm"), leaf("t/a.i3dm")]}));
    let models = folder(Limits::default().with_triangles(12)).read(&root).unwrap().models;
    assert!(models.iter().all(|model| std::sync::Arc::ptr_eq(
        model.instances()[1].mesh(),
        models[0].instances()[0].mesh()
    )));
    assert_limit(folder(Limits::default().with_triangles(11)).read(&root), Limit::Triangles);
    assert_limit(folder(Limits::default().with_instances(5)).read(&root), Limit::Instances);
}

const POINTS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 2.0, 3.0], [4.0, 4.0, 1.0]];

pub(super) fn plain_points() -> Vec<u8> {
    let table = json!({"POINTS_LENGTH": 3, "POSITION": at(0), "RTC_CENTER": at(36), "BATCH_ID": at(48), "BATCH_LENGTH": 2});
    let binary = [
        float_bytes(POINTS.as_flattened()),
        float_bytes(&[0.0, 0.0, 100.0]),
        short_bytes(&[1, 0, 1]),
    ];
    tile(
        b"pnts",
        [(table, &binary.concat()), (json!({"class": ["ground", "roof"]}), &[])],
        &[],
        &[],
    )
}

#[test]
fn points_are_z_up_already_and_have_batch_ids() {
    let folder = Folder::default().with("a.pnts", plain_points());
    let model = &folder
        .read(&tileset(json!({"transform": shift([10.0, 0.0, 0.0]), "content": {"uri": "a.pnts"}})))
        .unwrap()
        .models[0];
    assert_eq!(corners(model), [[10.0, 0.0, 100.0], [11.0, 2.0, 103.0], [14.0, 4.0, 101.0]]);
    assert_eq!([0, 1, 2].map(|point| model.instances()[0].feature_id(point)), [1, 0, 1].map(Some));
    assert_eq!(properties_of(model, 1), json!({"class": "roof"}));
    assert!(is_gltf(&plain_points()) && is_gltf(&three_trees(true)));
}

#[test]
fn a_quantised_cloud_keeps_its_offset_out_of_f32_and_a_bad_point_costs_itself() {
    let table = json!({"POINTS_LENGTH": 1, "POSITION_QUANTIZED": at(0), "QUANTIZED_VOLUME_OFFSET": [6378137.001, 0, 0], "QUANTIZED_VOLUME_SCALE": [65.535, 1, 1]});
    let model = try_read(&tile(
        b"pnts",
        [(table, &short_bytes(&[7, 65535, 0])), (Value::Null, &[])],
        &[],
        &[],
    ))
    .unwrap();
    assert_near(&corners(&model), &[[6378137.008, 1.0, 0.0]], 1e-8);
    assert_eq!(model.instances()[0].feature_id(0), None);

    let table = json!({"POINTS_LENGTH": 2, "POSITION": at(0)});
    let binary = float_bytes(&[f32::NAN, 0.0, 0.0, 1.0, 2.0, 3.0]);
    let model =
        try_read(&tile(b"pnts", [(table, &binary), (json!({"height": [5, 6]}), &[])], &[], &[]))
            .unwrap();
    assert_eq!((corners(&model), model.warnings().len()), (vec![[1.0, 2.0, 3.0]], 1));
    assert_eq!(
        properties_of(&model, model.instances()[0].feature_id(0).unwrap()),
        json!({"height": 6})
    );
}

/// Attribute 0 has the positions, and attribute 1 ten times each point's z.
fn draco_cloud(method: i32) -> Vec<u8> {
    let (mut positions, mut heights, mut cloud) =
        (PointAttribute::new(), PointAttribute::new(), PointCloud::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 3);
    positions.buffer_mut().write(0, &float_bytes(POINTS.as_flattened()));
    heights.init(GeometryAttributeType::Generic, 1, DataType::Uint8, false, 3);
    heights.buffer_mut().write(0, &[0, 30, 10]);
    cloud.set_num_points(3);
    cloud.add_attribute(positions);
    cloud.add_attribute(heights);
    let (mut options, mut encoder, mut stream) =
        (EncoderOptions::new(), PointCloudEncoder::new(), EncoderBuffer::new());
    options.set_encoding_method(method);
    options.set_attribute_quantization(0, 14);
    encoder.set_point_cloud(cloud);
    encoder.encode(&options, &mut stream).unwrap();
    stream.data().to_vec()
}

pub(super) fn draco_points(method: i32, count: u32) -> Vec<u8> {
    let extension = |ids: Value| json!({"3DTILES_draco_point_compression": {"properties": ids, "byteOffset": 0}});
    let table = json!({"POINTS_LENGTH": count, "POSITION": at(0), "extensions": extension(json!({"POSITION": 0}))});
    let height = json!({"byteOffset": 0, "componentType": "UNSIGNED_BYTE", "type": "SCALAR"});
    let batch = json!({"height": height, "extensions": extension(json!({"height": 1}))});
    tile(b"pnts", [(table, &draco_cloud(method)), (batch, &[])], &[], &[])
}

pub(super) fn draco_gltf_points(method: i32) -> File {
    let mut file = File::square();
    file.json["accessors"] = json!([{"componentType": 5126, "type": "VEC3", "count": 3}]);
    let draco =
        json!({"bufferView": file.view(&draco_cloud(method)), "attributes": {"POSITION": 0}});
    *file.primitive() = json!({"mode": 0, "attributes": {"POSITION": 0}, "extensions": {"KHR_draco_mesh_compression": draco}});
    file
}

#[test]
fn draco_points_decode_in_order_or_from_a_kd_tree() {
    for method in [0, 1] {
        let model = try_read(&draco_points(method, 3)).unwrap();
        for (index, [.., z]) in (0..).zip(corners(&model)) {
            assert_eq!(properties_of(&model, index), json!({"height": (10.0 * z).round() as u8}));
        }
        for mut found in [corners(&model), corners(&draco_gltf_points(method).model())] {
            found.sort_by(|a, b| a[0].total_cmp(&b[0]));
            assert_near(&found, &POINTS.map(|point| point.map(f64::from)), 1e-3);
        }
        assert_refused(
            try_read(&draco_points(method, 2)),
            &["more than the 2 points", "compress it again"],
        );
    }
}

#[test]
fn a_count_that_no_data_backs_is_refused() {
    let counting = |magic: &[u8; 4], count: u64| {
        let table = json!({"POINTS_LENGTH": count, "INSTANCES_LENGTH": count, "POSITION": at(0)});
        try_read(&tile(
            magic,
            [(table, &[0; 12]), (Value::Null, &[])],
            &[1][..usize::from(magic == b"i3dm")],
            &File::square().glb(),
        ))
    };
    assert_limit(counting(b"pnts", 4_000_000_000), Limit::Triangles);
    assert_limit(counting(b"pnts", 400_000_000), Limit::InflatedBytes);
    assert_limit(counting(b"i3dm", 4_000_000_000), Limit::Instances);
    assert_refused(counting(b"pnts", 2), &["POSITION", "out of range"]);
    assert_refused(counting(b"i3dm", 2), &["POSITION", "out of range"]);
}

#[test]
fn a_lone_cmpt_is_z_up_and_a_broken_tile_in_it_costs_only_itself() {
    let cmpt = |tiles: &[Vec<u8>]| {
        container(b"cmpt", 1, &[words(&[tiles.len()]), tiles.concat()].concat())
    };
    let bytes = cmpt(&[
        File::square().b3dm("{}", &[]),
        container(b"pnts", 1, &[]),
        cmpt(&[plain_points(), three_trees(false)]),
    ]);
    assert!(is_tileset(&bytes) && !is_gltf(&bytes));
    let found = Folder::default().read(&bytes).unwrap();
    let names: Vec<&str> = found.models.iter().filter_map(Model::content).collect();
    assert_eq!(names, ["cmpt > 0", "cmpt > 2 > 0", "cmpt > 2 > 1"]);
    assert_eq!(corners(&found.models[0]), square_corners(|[x, y, _]| [x, 0.0, y]));
    assert_eq!(
        [0, 2].map(|model| properties_of(&found.models[model], 1)),
        [json!({"id": 2}), json!({"name": "birch"})]
    );
    assert!(
        found.warnings[0].message.contains("tile 1: the pnts is cut short"),
        "{:?}",
        found.warnings
    );
}
