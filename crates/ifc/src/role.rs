//! What the records of each class are for.

use ifc_lite_core::IfcType::{self, *};
use ifc_lite_core::{geometry_flags_by_name, ifc_type_from_keyword};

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
    /// ifc-lite is known to build some of these wrongly, and to say nothing.
    Doubtful,
    /// It leads from an element to its solids, its profiles or its place on an alignment.
    Link,
    /// It says where the origin of the project's shapes is.
    Context,
    /// It is in no schema.
    Unknown,
    Other,
}

/// A class has the role of the first row that it, or a class above it, is in.
const ROLES: [(Role, &[IfcType]); 10] = [
    // Openings are cut from their hosts, and are nothing themselves.
    (Role::Other, &[IfcFeatureElementSubtraction, IfcGeometricRepresentationSubContext]),
    (
        Role::Undrawn,
        &[
            IfcProject,
            IfcVirtualElement,
            IfcAnnotation,
            IfcPort,
            IfcPositioningElement,
            IfcLinearElement,
            IfcGrid,
            IfcStructuralItem,
            IfcStructuralActivity,
        ],
    ),
    (Role::Drawn, &[IfcProduct]),
    (
        Role::Definition,
        &[
            IfcTypeObject,
            IfcPropertySetDefinition,
            IfcProperty,
            IfcPhysicalQuantity,
            IfcRelDefinesByProperties,
            IfcRelDefinesByType,
        ],
    ),
    (Role::Containment, &[IfcRelContainedInSpatialStructure, IfcRelDecomposes, IfcRelFillsElement]),
    (Role::Polygon(1), &[IfcPolyLoop, IfcPolyline, IfcIndexedPolygonalFace]),
    (Role::Polygon(2), &[IfcCartesianPointList2D]),
    (
        Role::Doubtful,
        &[
            IfcSurfaceCurveSweptAreaSolid,
            IfcFixedReferenceSweptAreaSolid,
            IfcZShapeProfileDef,
            IfcFacetedBrepWithVoids,
            IfcGradientCurve,
        ],
    ),
    (
        Role::Link,
        &[
            IfcProductRepresentation,
            IfcShapeRepresentation,
            IfcMappedItem,
            IfcRepresentationMap,
            IfcBooleanResult,
            IfcCsgSolid,
            IfcSweptAreaSolid,
            IfcDerivedProfileDef,
            IfcCompositeProfileDef,
            IfcLinearPlacement,
            IfcAxis2PlacementLinear,
            IfcPointByDistanceExpression,
        ],
    ),
    (Role::Context, &[IfcGeometricRepresentationContext]),
];

impl Role {
    pub(crate) fn of(keyword: &str) -> Self {
        let class = ifc_type_from_keyword(keyword);
        let is_in =
            |classes: &[IfcType]| classes.iter().any(|own| class.is_subtype_of(own.clone()));
        match ROLES.iter().find(|(_, classes)| is_in(classes)) {
            Some(&(role, _)) => role,
            // ifc-lite also knows some names that only exporters use.
            None if geometry_flags_by_name(keyword).0 => Self::Drawn,
            None if class.known_as_str().is_none() => Self::Unknown,
            None => Self::Other,
        }
    }
}
