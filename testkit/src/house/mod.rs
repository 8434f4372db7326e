//! A generated IFC4 file: a terrace of like bays, whose `fixtures/house.ifc` has two on each of two storeys.
//!
//! In the project's coordinates a bay is 4 m along x, 5 m along y and 3 m high, and the first starts at
//! the origin. Its front wall is from y = 0 to 0.2, with a door from x = 0.5 to 1.5 and a window from 2.5 to
//! 3.5. Behind it is a room with a round column. Items are named like `Door 1.0`, by storey and bay.

mod step;

use step::{Step, real};

/// The easting, northing and height of the project's origin, on a map that is turned by [`MAP_X_AXIS`].
const MAP_ORIGIN: [f64; 3] = [452_000.0, 4_539_000.0, 110.0];
/// Where the project's x axis points on the map.
const MAP_X_AXIS: [f64; 2] = [0.6, 0.8];
const STOREY_HEIGHT_M: f64 = 3.0;
const BAY_M: [f64; 3] = [4.0, 5.0, 2.8];
const EAST: [f64; 2] = [1.0, 0.0];

/// The unit of length that a file is written in.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "they are their names")]
pub enum Unit {
    Metre,
    Millimetre,
    Foot,
}

/// What to generate.
#[derive(Clone, Copy, Debug)]
pub struct House {
    /// How many there are.
    pub storeys: u32,
    /// How many each storey has.
    pub bays: u32,
    /// How many patches of uneven ground lie in front, each of 1,800 triangles of its own.
    pub lawns: u32,
    /// It changes no size.
    pub unit: Unit,
    /// Moves the whole site, in metres.
    pub site_origin: [f64; 3],
    /// Turns it.
    pub site_x_axis: [f64; 2],
}

impl Default for House {
    fn default() -> Self {
        Self {
            storeys: 2,
            bays: 2,
            lawns: 0,
            unit: Unit::Metre,
            site_origin: [0.0; 3],
            site_x_axis: EAST,
        }
    }
}

impl House {
    /// The text of the file.
    pub fn ifc(&self) -> String {
        let mut author = Author::new(self.unit);
        let site = author.step.placement("$", self.site_origin, self.site_x_axis);
        let storeys =
            Vec::from_iter((0..self.storeys).map(|level| author.storey(&site, level, self.bays)));
        for lawn in 0..self.lawns {
            let corner_m = [lawn % 20, lawn / 20 + 1].map(|place| 3.0 * f64::from(place));
            let placement = author.step.placement(&site, [corner_m[0], -corner_m[1], -1.0], EAST);
            let ground = author.step.uneven_square(lawn.into());
            author.element(("IFCGEOGRAPHICELEMENT", "Lawn", "$,.TERRAIN."), &placement, &ground);
        }
        let step = &mut author.step;
        let building =
            step.rooted("IFCBUILDING", "House", &format!("$,{site},$,$,.ELEMENT.,$,$,$"));
        let site = step.rooted("IFCSITE", "Site", &format!("$,{site},$,$,.ELEMENT.,$,$,$,$,$"));
        for (whole, parts) in
            [(&author.project, &site), (&site, &building), (&building, &storeys.join(","))]
        {
            step.rooted("IFCRELAGGREGATES", "", &format!("{whole},({parts})"));
        }
        step.rooted(
            "IFCRELDEFINESBYTYPE",
            "",
            &format!("({}),{}", author.doors.join(","), author.door_type),
        );
        format!(
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\n\
             FILE_NAME('house.ifc','',(''),(''),'snappick','snappick','');\nFILE_SCHEMA(('IFC4'));\nENDSEC;\n\
             DATA;\n{}ENDSEC;\nEND-ISO-10303-21;\n",
            step.text
        )
    }
}

struct Author {
    step: Step,
    context: String,
    project: String,
    door_type: String,
    /// The representation map that the doors share.
    leaf: String,
    doors: Vec<String>,
}

impl Author {
    fn new(unit: Unit) -> Self {
        let unit_m = [1.0, 0.001, 0.3048][unit as usize];
        let mut step = Step::new(unit_m);
        let metre = step.add("IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)");
        let length = match unit {
            Unit::Metre => metre.clone(),
            Unit::Millimetre => step.add("IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.)"),
            Unit::Foot => {
                let size =
                    step.add(format!("IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(0.3048),{metre})"));
                let powers = step.add("IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0)");
                step.add(format!("IFCCONVERSIONBASEDUNIT({powers},.LENGTHUNIT.,'FOOT',{size})"))
            }
        };
        let units = step.add(format!("IFCUNITASSIGNMENT(({length}))"));
        let origin = step.axes([0.0; 3], EAST);
        let context =
            step.add(format!("IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-5,{origin},$)"));
        let project = step.rooted("IFCPROJECT", "Terrace", &format!("$,$,$,({context}),{units}"));
        let crs = step.add(format!("IFCPROJECTEDCRS('EPSG:25833',$,$,$,$,$,{metre})"));
        let numbers =
            Vec::from_iter(MAP_ORIGIN.into_iter().chain(MAP_X_AXIS).chain([unit_m]).map(real));
        step.add(format!("IFCMAPCONVERSION({context},{crs},{})", numbers.join(",")));

        let solid = step.cuboid([1.0, 0.05, 2.0]);
        step.paint(&solid, [0.6, 0.4, 0.2], 0.0);
        let body =
            step.add(format!("IFCSHAPEREPRESENTATION({context},'Body','SweptSolid',({solid}))"));
        let leaf = step.add(format!("IFCREPRESENTATIONMAP({origin},{body})"));
        let common = [("FireRating", "IFCLABEL('EI30')"), ("IsExternal", "IFCBOOLEAN(.F.)")];
        let set = step.property_set("Pset_DoorCommon", &common);
        let rest = format!("$,({set}),({leaf}),$,$,.DOOR.,.NOTDEFINED.,$,$");
        let door_type = step.rooted("IFCDOORTYPE", "Oak door", &rest);
        Self { step, context, project, door_type, leaf, doors: Vec::new() }
    }

    /// `rest` is what its class has after its representation.
    fn element(
        &mut self,
        (class, name, rest): (&str, &str, &str),
        placement: &str,
        solid: &str,
    ) -> String {
        let kind = match class {
            "IFCDOOR" => "MappedRepresentation",
            "IFCGEOGRAPHICELEMENT" => "Tessellation",
            _ => "SweptSolid",
        };
        let body = self
            .step
            .add(format!("IFCSHAPEREPRESENTATION({},'Body','{kind}',({solid}))", self.context));
        let shape = self.step.add(format!("IFCPRODUCTDEFINITIONSHAPE($,$,({body}))"));
        self.step.rooted(class, name, &format!("$,{placement},{shape},{rest}"))
    }

    fn define(&mut self, object: &str, set: &str) {
        self.step.rooted("IFCRELDEFINESBYPROPERTIES", "", &format!("({object}),{set}"));
    }

    fn contain(&mut self, place: &str, elements: &[String]) {
        let sides = format!("({}),{place}", elements.join(","));
        self.step.rooted("IFCRELCONTAINEDINSPATIALSTRUCTURE", "", &sides);
    }

    fn storey(&mut self, site: &str, level: u32, bays: u32) -> String {
        let height_m = f64::from(level) * STOREY_HEIGHT_M;
        let floor = self.step.placement(site, [0.0, 0.0, height_m], EAST);
        let rest = format!("$,{floor},$,$,.ELEMENT.,{}", self.step.length(height_m));
        let storey = self.step.rooted("IFCBUILDINGSTOREY", &format!("Level {level}"), &rest);
        for bay in 0..bays {
            let corner = self.step.placement(&floor, [f64::from(bay) * BAY_M[0], 0.0, 0.0], EAST);
            let number = format!("{level}.{bay}");
            let below = self.step.placement(&corner, [0.0, 0.0, -0.2], EAST);
            let solid = self.step.cuboid([BAY_M[0], BAY_M[1], 0.2]);
            let slab =
                self.element(("IFCSLAB", &format!("Slab {number}"), "$,.FLOOR."), &below, &solid);
            let [wall, door, window] = self.front(&corner, &number);
            self.contain(&storey, &[slab, wall, door, window]);
            let room = self.room(&corner, &number);
            self.step.rooted("IFCRELAGGREGATES", "", &format!("{storey},({room})"));
        }
        storey
    }

    fn front(&mut self, corner: &str, number: &str) -> [String; 3] {
        let solid = self.step.cuboid([BAY_M[0], 0.2, BAY_M[2]]);
        let wall = self.element(("IFCWALL", &format!("Wall {number}"), "$,$"), corner, &solid);
        let width =
            self.step.add(format!("IFCQUANTITYLENGTH('Width',$,$,{},$)", self.step.length(0.2)));
        let set = self.step.rooted(
            "IFCELEMENTQUANTITY",
            "Qto_WallBaseQuantities",
            &format!("$,({width})"),
        );
        self.define(&wall, &set);
        for (x, sill, height) in [(0.5, 0.0, 2.0), (2.5, 1.0, 1.0)] {
            let placement = self.step.placement(corner, [x, -0.1, sill], EAST);
            let solid = self.step.cuboid([1.0, 0.4, height]);
            let opening =
                self.element(("IFCOPENINGELEMENT", "", "$,.OPENING."), &placement, &solid);
            self.step.rooted("IFCRELVOIDSELEMENT", "", &format!("{wall},{opening}"));
        }

        let origin = self.step.add("IFCCARTESIANPOINT((0.,0.,0.))");
        let unmoved =
            self.step.add(format!("IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,{origin},$,$)"));
        let leaf = self.step.add(format!("IFCMAPPEDITEM({},{unmoved})", self.leaf));
        let placement = self.step.placement(corner, [0.5, 0.1, 0.0], EAST);
        let rest = format!("'D{number}',{},{},$,$,$", self.step.length(2.0), self.step.length(1.0));
        let door = self.element(("IFCDOOR", &format!("Door {number}"), &rest), &placement, &leaf);
        let set = self.step.property_set("Pset_DoorCommon", &[("IsExternal", "IFCBOOLEAN(.T.)")]);
        self.define(&door, &set);
        self.doors.push(door.clone());

        let pane = self.step.cuboid([1.0, 0.02, 1.0]);
        self.step.paint(&pane, [0.6, 0.8, 1.0], 0.7);
        let placement = self.step.placement(corner, [2.5, 0.1, 1.0], EAST);
        let window = self.element(
            ("IFCWINDOW", &format!("Window {number}"), "$,$,$,$,$,$"),
            &placement,
            &pane,
        );
        [wall, door, window]
    }

    /// It holds its column. Its style is opaque, as some exporters write it.
    fn room(&mut self, corner: &str, number: &str) -> String {
        let placement = self.step.placement(corner, [0.1, 0.3, 0.0], EAST);
        let solid = self.step.cuboid([3.8, 4.6, 2.7]);
        self.step.paint(&solid, [0.9, 0.9, 0.6], 0.0);
        let room = ("IFCSPACE", &*format!("Room {number}"), "$,.ELEMENT.,.INTERNAL.,$");
        let room = self.element(room, &placement, &solid);
        let placement = self.step.placement(corner, [3.0, 3.0, 0.0], EAST);
        let solid = self.step.cylinder(0.15, BAY_M[2]);
        let column =
            self.element(("IFCCOLUMN", &format!("Column {number}"), "$,$"), &placement, &solid);
        self.contain(&room, &[column]);
        room
    }
}
