//! What the records of each class are for.

use ifc_lite_core::{IfcType, geometry_flags_by_name, ifc_type_from_keyword};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It becomes an item, with its shape.
    Drawn,
    /// It becomes an item without one.
    Undrawn,
    /// A type, a set, a property, or the relation that gives one to an object.
    Definition,
    /// The relation of a place or a whole to what is in it.
    Containment,
    /// It lists the points of a polygon, with so many values each.
    Polygon(u64),
    /// A solid that ifc-lite may get wrong.
    Doubtful,
    /// It leads from an item to its solids.
    Representation,
    Other,
}

impl Role {
    pub(crate) fn of(keyword: &str) -> Self {
        use IfcType as T;
        let own = ifc_type_from_keyword(keyword);
        let is = |kinds: &[IfcType]| kinds.iter().any(|kind| own.is_subtype_of(kind.clone()));
        if is(&[T::IfcFeatureElementSubtraction]) {
            // Openings are cut from their hosts, and are nothing themselves.
            Self::Other
        } else if is(&[T::IfcProject, T::IfcVirtualElement, T::IfcAnnotation, T::IfcPort])
            || is(&[T::IfcPositioningElement, T::IfcLinearElement, T::IfcGrid])
            || is(&[T::IfcStructuralItem, T::IfcStructuralActivity])
        {
            Self::Undrawn
        } else if geometry_flags_by_name(keyword) != (false, false) {
            Self::Drawn
        } else if is(&[T::IfcTypeObject, T::IfcPropertySetDefinition, T::IfcProperty])
            || is(&[T::IfcPhysicalQuantity, T::IfcRelDefinesByProperties, T::IfcRelDefinesByType])
        {
            Self::Definition
        } else if is(&[T::IfcRelContainedInSpatialStructure, T::IfcRelDecomposes])
            || is(&[T::IfcRelFillsElement])
        {
            Self::Containment
        } else if is(&[T::IfcPolyLoop, T::IfcPolyline, T::IfcIndexedPolygonalFace]) {
            Self::Polygon(1)
        } else if is(&[T::IfcCartesianPointList2D]) {
            Self::Polygon(2)
        } else if is(&[T::IfcSurfaceCurveSweptAreaSolid, T::IfcFixedReferenceSweptAreaSolid]) {
            Self::Doubtful
        } else if is(&[T::IfcProductRepresentation, T::IfcShapeRepresentation, T::IfcMappedItem])
            || is(&[T::IfcRepresentationMap, T::IfcBooleanResult, T::IfcCsgSolid])
        {
            Self::Representation
        } else {
            Self::Other
        }
    }
}
