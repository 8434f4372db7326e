use glam::DMat3;

/// The rotation that keeps a matrix's first axis, and the plane of its first two: the Q of its QR
/// decomposition.
pub(crate) fn rotation_of(matrix: &DMat3) -> DMat3 {
    let (x, z) = (matrix.x_axis.normalize(), matrix.x_axis.cross(matrix.y_axis).normalize());
    DMat3::from_cols(x, z.cross(x), z)
}
