use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder,
    PointAttribute,
};
use meshoptimizer_rs::{Workspace, codec};
use pick_scene::{Limit, Limits};
use serde_json::json;

use super::file::{File, SQUARE, SQUARE_INDICES, float_bytes, square_corners};
use super::{assert_limit, assert_near, assert_refused, corners};

/// The square with exponent-filtered positions, its views in a buffer that has no data.
pub(super) fn meshopt_square(extension: &str, version: u8, index_mode: &str) -> File {
    let workspace = &mut Workspace::default();
    let floats = SQUARE.as_flattened();
    let filtered =
        codec::encode_filter_exp(4, 12, 15, floats, codec::ExpMode::Separate, workspace).unwrap();
    let encoding = codec::VertexEncoding::new(version, 2).unwrap();
    let vertices = codec::encode_vertex_buffer(&filtered, 4, 12, encoding, workspace).unwrap();
    let encode = match index_mode {
        "TRIANGLES" => codec::encode_index_buffer,
        _ => codec::encode_index_sequence,
    };
    let indices =
        encode(&SQUARE_INDICES.map(u32::from), codec::IndexEncoding::new(1).unwrap(), workspace)
            .unwrap();

    let mut file = File::square();
    file.binary.clear();
    file.json["accessors"][1]["componentType"] = 5123.into();
    file.json["extensionsRequired"] = json!([extension]);
    let streams =
        [(vertices, 4, 12, "ATTRIBUTES", "EXPONENTIAL"), (indices, 6, 2, index_mode, "NONE")];
    for (view, (bytes, count, stride, mode, filter)) in streams.into_iter().enumerate() {
        let packed = json!({
            "buffer": 0, "byteOffset": file.binary.len(), "byteLength": bytes.len(),
            "count": count, "byteStride": stride, "mode": mode, "filter": filter,
        });
        file.binary.extend(bytes);
        file.json["bufferViews"][view] =
            json!({"buffer": 1, "byteLength": count * stride, "extensions": {extension: packed}});
    }
    file
}

pub(super) fn draco_square(compression_level: i32) -> File {
    draco_quad(&SQUARE, compression_level, 14)
}

pub(crate) fn draco_quad(corners: &[[f32; 3]; 4], compression_level: i32, bits: i32) -> File {
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().write(0, &float_bytes(corners.as_flattened()));
    let mut mesh = Mesh::new();
    mesh.set_num_points(4);
    mesh.add_attribute(positions);
    mesh.set_num_faces(2);
    mesh.set_faces_from_u8_indices(&SQUARE_INDICES);
    let mut options = EncoderOptions::new();
    options.set_compression_level(compression_level);
    options.set_attribute_quantization(0, bits);
    let (mut encoder, mut stream) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut stream).unwrap();

    let mut file = File::square();
    file.binary.clear();
    file.json["bufferViews"] = json!([]);
    (0..2).for_each(|accessor| file.json["accessors"][accessor]["bufferView"] = json!(null));
    let draco = json!({"bufferView": file.view(stream.data()), "attributes": {"POSITION": 0}});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": draco});
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file
}

/// Codecs may reorder triangles and rotate their corners, but not turn them over.
#[track_caller]
fn assert_is_square(file: &File) {
    let canonical = |mut corners: Vec<[f64; 3]>| {
        let key = |point: &[f64; 3]| point.map(|x| x.round() as i32);
        let triangles = corners.as_chunks_mut::<3>().0;
        for triangle in triangles.iter_mut() {
            let first = (0..3).min_by_key(|&i| key(&triangle[i])).unwrap();
            triangle.rotate_left(first);
        }
        triangles.sort_by_key(|triangle| triangle.each_ref().map(key));
        corners
    };
    assert_near(&canonical(corners(&file.model())), &canonical(square_corners(|p| p)), 1e-6);
}

#[test]
fn both_meshopt_extensions_decode() {
    assert_is_square(&meshopt_square("EXT_meshopt_compression", 0, "TRIANGLES"));
    assert_is_square(&meshopt_square("KHR_meshopt_compression", 1, "INDICES"));
}

#[test]
fn draco_decodes_at_every_level() {
    (0..=10).for_each(|level| assert_is_square(&draco_square(level)));
}

#[test]
fn a_meshopt_count_that_no_data_backs_is_refused() {
    let with_count = |count: u32| {
        let mut file = meshopt_square("EXT_meshopt_compression", 0, "TRIANGLES");
        file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] =
            count.into();
        file.read(&Limits::default())
    };
    assert_limit(with_count(u32::MAX), Limit::InflatedBytes);
    assert_refused(with_count(80_000_000), &["bufferView 0", "meshopt"]);
}

#[test]
fn draco_may_not_hold_more_than_its_accessors_declare() {
    for level in [0, 7] {
        let mut file = draco_square(level);
        file.json["accessors"][1]["count"] = 3.into();
        assert_refused(
            file.read(&Limits::default()),
            &["mesh 0", "Draco", "more than the 1 faces", "compress it again"],
        );
    }
}
