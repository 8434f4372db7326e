//! Values as text, in the unit and with the decimals that the user wants.

use snappick::glam::DVec3;

/// A unit of length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Unit {
    #[value(name = "mm")]
    Millimetre,
    #[value(name = "cm")]
    Centimetre,
    #[default]
    #[value(name = "m")]
    Metre,
    #[value(name = "in")]
    Inch,
    #[value(name = "ft")]
    Foot,
}

impl Unit {
    pub(crate) const ALL: [Self; 5] =
        [Self::Millimetre, Self::Centimetre, Self::Metre, Self::Inch, Self::Foot];

    pub(crate) const fn symbol(self) -> &'static str {
        ["mm", "cm", "m", "in", "ft"][self as usize]
    }

    pub(crate) const fn metres(self) -> f64 {
        [0.001, 0.01, 1.0, 0.0254, 0.3048][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Length,
    Area,
    Volume,
    Angle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Units {
    /// What one unit of the scene stands for. glTF says the metre, but CAD programs export their own.
    pub(crate) of_file: Unit,
    /// `None` suits each value.
    pub(crate) shown: Option<Unit>,
    /// `None` gives four digits or more.
    pub(crate) decimals: Option<u8>,
}

impl Units {
    /// How to write a value of the scene, and others that belong with it.
    pub(crate) fn format(self, quantity: Quantity, value: f64) -> Format {
        // A value under `least_in_metres` is shown in millimetres.
        let (power, mark, least_in_metres) = match quantity {
            Quantity::Length => (1, "", 1.0),
            Quantity::Area => (2, "²", 0.1),
            Quantity::Volume => (3, "³", 0.01),
            Quantity::Angle => {
                let decimals = self.decimals.unwrap_or(2).into();
                return Format { scale: 1.0, decimals, symbol: "°".to_owned() };
            }
        };
        let scale_to = |unit: Unit| (self.of_file.metres() / unit.metres()).powi(power);
        // Rounding in f32 must not make a metre into 1000 mm.
        let size = value.abs() * 1.000_01;
        let unit = self.shown.unwrap_or(match self.of_file {
            imperial @ (Unit::Inch | Unit::Foot) => imperial,
            _ if size * scale_to(Unit::Metre) < least_in_metres => Unit::Millimetre,
            _ => Unit::Metre,
        });
        let size = size * scale_to(unit);
        let least = if matches!(unit, Unit::Millimetre | Unit::Centimetre) { 0.0 } else { 3.0 };
        let for_four_digits = (3.0 - size.log10().floor()).clamp(least, 6.0);
        // What is 0 but for rounding needs no more decimals than any other.
        let suited = if size < 1e-5 { 3 } else { for_four_digits as u8 };
        Format {
            scale: scale_to(unit),
            decimals: self.decimals.unwrap_or(suited).into(),
            symbol: format!("{}{mark}", unit.symbol()),
        }
    }

    /// A length as the user typed it, in the scene's unit. `format` has the unit of a bare number.
    pub(crate) fn parse_length(self, text: &str, format: &Format) -> Result<f64, String> {
        let text = text.trim().to_lowercase().replace('−', "-");
        let number = text.trim_end_matches(char::is_alphabetic);
        let scale = match &text[number.len()..] {
            "" => Some(format.scale),
            symbol => (Unit::ALL.iter().find(|unit| unit.symbol() == symbol))
                .map(|unit| self.of_file.metres() / unit.metres()),
        };
        let number = number.trim();
        let value = number.replace(',', ".").parse::<f64>().ok().filter(|value| value.is_finite());
        let (value, scale) = (value.zip(scale))
            .ok_or_else(|| format!("\"{text}\" is no length. Type one such as 1.2 or 1200 mm"))?;
        if value.abs() >= 1.0 && number.split_once(',').is_some_and(|(_, rest)| rest.len() == 3) {
            return Err(format!(
                "The comma in \"{text}\" may mark decimals or thousands. Use a point, or leave it out"
            ));
        }
        Ok(value / scale)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Format {
    /// From the scene's unit to the one that is shown.
    scale: f64,
    decimals: usize,
    pub(crate) symbol: String,
}

impl Format {
    pub(crate) fn number(&self, value: f64) -> String {
        let value = if self.is_zero(value) { 0.0 } else { value * self.scale };
        format!("{value:.*}", self.decimals)
    }

    /// Whether all of its digits are 0.
    pub(crate) fn is_zero(&self, value: f64) -> bool {
        (value * self.scale * 10_f64.powi(self.decimals as i32)).abs() <= 0.5
    }

    pub(crate) fn text(&self, value: f64) -> String {
        let space = if self.symbol == "°" { "" } else { " " };
        format!("{}{space}{}", self.number(value), self.symbol)
    }

    /// Such as `X 1.000  Y 2.000  Z 3.000 m`.
    pub(crate) fn coordinates(&self, names: [&str; 3], point: DVec3) -> String {
        let named = [0, 1, 2].map(|axis| format!("{} {}", names[axis], self.number(point[axis])));
        format!("{} {}", named.join("  "), self.symbol)
    }

    /// Such as `1.000 × 2.000 × 3.000 m`.
    pub(crate) fn size(&self, size: DVec3) -> String {
        format!("{} {}", size.to_array().map(|side| self.number(side)).join(" × "), self.symbol)
    }
}

#[cfg(test)]
mod tests {
    use super::Quantity::{Angle, Area, Length, Volume};
    use super::*;

    #[test]
    fn a_value_gets_a_unit_and_decimals_that_suit_it_unless_the_user_chooses() {
        let auto = Units::default();
        let of_file = |of_file| Units { of_file, ..auto };
        for (units, quantity, value, expected) in [
            (auto, Length, 0.011_33, "11.33 mm"),
            (auto, Length, 0.9, "900.0 mm"),
            (auto, Length, 0.999_999_9, "1.000 m"),
            (auto, Length, 24.2, "24.200 m"),
            (auto, Length, -1e-12, "0.000 mm"),
            (auto, Area, 0.5, "0.5000 m²"),
            (auto, Area, 1.5e-4, "150.0 mm²"),
            (auto, Volume, 0.014_638, "0.01464 m³"),
            (auto, Volume, 8e-6, "8000 mm³"),
            (auto, Angle, 31.264, "31.26°"),
            (of_file(Unit::Millimetre), Length, 80.0, "80.00 mm"),
            (of_file(Unit::Millimetre), Area, 2e6, "2.000 m²"),
            (of_file(Unit::Millimetre), Angle, 90.0, "90.00°"),
            (of_file(Unit::Inch), Length, 2.5, "2.500 in"),
            (Units { shown: Some(Unit::Foot), ..auto }, Area, 0.929_030_4, "10.000 ft²"),
            (Units { shown: Some(Unit::Millimetre), ..auto }, Length, 2.596, "2596 mm"),
            (Units { decimals: Some(1), ..auto }, Length, 2.596, "2.6 m"),
        ] {
            assert_eq!(units.format(quantity, value).text(value), expected);
        }
    }

    #[test]
    fn a_length_is_read_as_people_type_it() {
        let units = Units::default();
        let parse = |text| units.parse_length(text, &units.format(Length, 10.0));
        for text in ["1.2", " 1,2 ", "+1.200", "1200mm", "120 CM", "1.2 m", "12e-1"] {
            assert!((parse(text).unwrap() - 1.2).abs() < 1e-12, "{text}");
        }
        assert_eq!((parse("−3"), parse("0,125")), (Ok(-3.0), Ok(0.125)));
        for text in ["", "high", "1.2 km", "NaN", "inf", "1e999", "1,2,3"] {
            assert!(parse(text).unwrap_err().contains("is no length"), "{text}");
        }
        assert!(parse("1,200 mm").unwrap_err().contains("comma"));
    }
}
