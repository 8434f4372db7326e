//! Writes the records of an IFC file, and the few shapes that the house is made of.

use std::fmt::Write;

/// Records so far. Each method adds some, and gives the reference to the last, such as `#12`.
pub(super) struct Step {
    pub(super) text: String,
    count: u32,
    unit_m: f64,
}

/// A real always has its point.
pub(super) fn real(value: f64) -> String {
    if value.fract() == 0.0 { format!("{value}.") } else { value.to_string() }
}

impl Step {
    pub(super) const fn new(unit_m: f64) -> Self {
        Self { text: String::new(), count: 0, unit_m }
    }

    pub(super) fn add(&mut self, record: impl AsRef<str>) -> String {
        self.count += 1;
        _ = writeln!(self.text, "#{}={};", self.count, record.as_ref());
        format!("#{}", self.count)
    }

    /// An object or a relation. `rest` is what follows its name and description.
    pub(super) fn rooted(&mut self, class: &str, name: &str, rest: &str) -> String {
        let name = if name.is_empty() { "$".to_owned() } else { format!("'{name}'") };
        self.add(format!("{class}('0{:021}',$,{name},$,{rest})", self.count + 1))
    }

    /// In the file's unit.
    pub(super) fn length(&self, metres: f64) -> String {
        real(metres / self.unit_m)
    }

    fn point(&mut self, at_m: &[f64]) -> String {
        let numbers = Vec::from_iter(at_m.iter().map(|metres| self.length(*metres)));
        self.add(format!("IFCCARTESIANPOINT(({}))", numbers.join(",")))
    }

    pub(super) fn direction(&mut self, along: [f64; 3]) -> String {
        self.add(format!("IFCDIRECTION(({}))", along.map(real).join(",")))
    }

    /// Upright, with its x axis along `east`.
    pub(super) fn axes(&mut self, at_m: [f64; 3], [x, y]: [f64; 2]) -> String {
        let origin = self.point(&at_m);
        let turn = if x == 1.0 {
            "$,$".to_owned()
        } else {
            [[0.0, 0.0, 1.0], [x, y, 0.0]].map(|along| self.direction(along)).join(",")
        };
        self.add(format!("IFCAXIS2PLACEMENT3D({origin},{turn})"))
    }

    pub(super) fn placement(&mut self, within: &str, at_m: [f64; 3], east: [f64; 2]) -> String {
        let axes = self.axes(at_m, east);
        self.add(format!("IFCLOCALPLACEMENT({within},{axes})"))
    }

    fn extrusion(&mut self, profile: &str, height_m: f64) -> String {
        let (axes, up) = (self.axes([0.0; 3], [1.0, 0.0]), self.direction([0.0, 0.0, 1.0]));
        self.add(format!("IFCEXTRUDEDAREASOLID({profile},{axes},{up},{})", self.length(height_m)))
    }

    /// From the origin to `size_m`.
    pub(super) fn cuboid(&mut self, [x, y, z]: [f64; 3]) -> String {
        let middle = self.point(&[x / 2.0, y / 2.0]);
        let axes = self.add(format!("IFCAXIS2PLACEMENT2D({middle},$)"));
        let sides = [x, y].map(|side| self.length(side)).join(",");
        let profile = self.add(format!("IFCRECTANGLEPROFILEDEF(.AREA.,$,{axes},{sides})"));
        self.extrusion(&profile, z)
    }

    /// Around the z axis.
    pub(super) fn cylinder(&mut self, radius_m: f64, height_m: f64) -> String {
        let middle = self.point(&[0.0; 2]);
        let axes = self.add(format!("IFCAXIS2PLACEMENT2D({middle},$)"));
        let profile =
            self.add(format!("IFCCIRCLEPROFILEDEF(.AREA.,$,{axes},{})", self.length(radius_m)));
        self.extrusion(&profile, height_m)
    }

    /// Of 3 m, as ready triangles, with other waves for each `phase`.
    pub(super) fn uneven_square(&mut self, phase: f64) -> String {
        const CELLS: u32 = 30;
        let point = |i: u32| {
            let [x, y] = [i % (CELLS + 1), i / (CELLS + 1)].map(|step| f64::from(step) / 10.0);
            let z = (3e3 * (2.0 * x + phase).sin() * (1.7 * y - phase / 3.0).cos()).round() / 1e4;
            format!("({})", [x, y, z].map(|metres| self.length(metres)).join(","))
        };
        let pair = |cell: u32| {
            let (a, b) = (cell + cell / CELLS + 1, cell + cell / CELLS + CELLS + 3);
            format!("({a},{},{b}),({a},{b},{})", a + 1, b - 1)
        };
        let points = Vec::from_iter((0..(CELLS + 1).pow(2)).map(point)).join(",");
        let points = self.add(format!("IFCCARTESIANPOINTLIST3D(({points}))"));
        let triangles = Vec::from_iter((0..CELLS * CELLS).map(pair)).join(",");
        self.add(format!("IFCTRIANGULATEDFACESET({points},$,.F.,({triangles}),$)"))
    }

    pub(super) fn paint(&mut self, solid: &str, color: [f64; 3], transparency: f64) {
        let color = self.add(format!("IFCCOLOURRGB($,{})", color.map(real).join(",")));
        let look = self.add(format!(
            "IFCSURFACESTYLERENDERING({color},{},$,$,$,$,$,$,.NOTDEFINED.)",
            real(transparency)
        ));
        let style = self.add(format!("IFCSURFACESTYLE($,.BOTH.,({look}))"));
        self.add(format!("IFCSTYLEDITEM({solid},({style}),$)"));
    }

    /// `values` are pairs of a name and a typed value.
    pub(super) fn property_set(&mut self, name: &str, values: &[(&str, &str)]) -> String {
        let single =
            |(name, value): &(&str, &str)| format!("IFCPROPERTYSINGLEVALUE('{name}',$,{value},$)");
        let members = Vec::from_iter(values.iter().map(|own| self.add(single(own))));
        self.rooted("IFCPROPERTYSET", name, &format!("({})", members.join(",")))
    }
}
