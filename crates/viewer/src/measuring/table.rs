//! The measurements as tab-separated text, which spreadsheets paste as a table.

use super::List;
use crate::document::Datum;
use crate::units::Units;

pub(crate) fn table(list: &List, units: Units, datum: &Datum) -> String {
    let [x, y, z] = datum.names();
    let mut table = format!("No.\tMeasure\tValue\tUnit\tΔ{x}\tΔ{y}\tΔ{z}\tItems\n");
    for (number, dimension) in (1..).zip(list.iter()) {
        // Values of one kind get one unit, so that they can be summed. It is that of the smallest.
        let quantity = dimension.gauge.quantity();
        let alike = list.iter().filter(|other| other.gauge.quantity() == quantity);
        let values = alike.map(|other| other.measurement.value).filter(|value| *value > 0.0);
        let format = units.format(quantity, values.reduce(f64::min).unwrap_or_default());
        let deltas = dimension.deltas();
        let [x, y, z] = [0, 1, 2]
            .map(|axis| deltas.map_or_else(String::new, |deltas| format.number(deltas[axis])));
        table += &format!(
            "{number}\t{}\t{}\t{}\t{x}\t{y}\t{z}\t{}\n",
            dimension.gauge.name,
            format.number(dimension.measurement.value),
            format.symbol,
            as_text(&dimension.items.join(" to ")),
        );
    }
    table
}

/// A name from a file must not end its cell, nor be taken for a formula, a number or a date.
fn as_text(name: &str) -> String {
    let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let line = name.replace(is_break, " ");
    if line.is_empty() || line.starts_with(char::is_alphabetic) { line } else { format!("'{line}") }
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn a_name_stays_text_in_one_cell() {
        for name in ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "007", "1-2", "\"open"] {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        assert_eq!(as_text("Wand\t=1\r\n\u{2028}Süd"), "Wand =1   Süd");
        assert_eq!(as_text("\t=1"), "' =1");
    }
}
