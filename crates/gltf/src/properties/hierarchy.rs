//! `3DTILES_batch_table_hierarchy`: a feature has the properties of its class, and of its ancestors'.

use std::collections::{BTreeMap, HashSet, VecDeque};

use pick_scene::Properties;
use serde_json::value::RawValue;

use super::columns::{Body, Column, RawColumns, add_row};
use crate::error::{Result, invalid};
use crate::json::{self, Int, objects};
use crate::warnings::Warnings;

objects! {
    struct Document {
        "classes" => classes: Vec<Class>,
        "instancesLength" => length: Int,
        "classIds" => class_ids: Option<Box<RawValue>>,
        "parentCounts" => parent_counts: Option<Box<RawValue>>,
        "parentIds" => parent_ids: Option<Box<RawValue>>,
    }

    struct Class {
        "length" => length: Int,
        "instances" => columns: RawColumns,
    }
}

struct Instance {
    class: usize,
    /// Among those of its class.
    row: usize,
    /// Where its parents are in the list of all.
    parents: std::ops::Range<usize>,
}

pub(super) struct Hierarchy {
    classes: Vec<Vec<(String, Column)>>,
    instances: Vec<Instance>,
    parents: Vec<Int>,
}

pub(super) fn read(text: &RawValue, body: &Body, warnings: &mut Warnings) -> Result<Hierarchy> {
    let document: Document = json::parse(text.get().as_bytes())?;
    let numbers = |list: &RawValue, length: Int| -> Result<Vec<Int>> {
        let column = body.column(list, length, None)?;
        let at =
            |row| {
                Int::from_json(&column.get(row).ok_or_else(|| {
                    invalid!("a list of the batch table's hierarchy is too short")
                })?)
            };
        (0..length.index()).map(at).collect()
    };
    let class_ids = document
        .class_ids
        .as_deref()
        .ok_or_else(|| invalid!("the batch table's hierarchy has no classIds"))?;
    let class_ids = numbers(class_ids, document.length)?;
    body.meter.charge((class_ids.len() * size_of::<Instance>()) as u64)?;
    let counts =
        document.parent_counts.map(|counts| numbers(&counts, document.length)).transpose()?;
    let (mut rows, mut instances, mut end) = (vec![0; document.classes.len()], Vec::new(), 0_u32);
    for (index, class) in class_ids.into_iter().enumerate() {
        let (row, start) = (*class.of(&rows, "the hierarchy's class")?, end);
        rows[class.index()] += 1;
        end = end.saturating_add(counts.as_ref().map_or(1, |counts| counts[index].0));
        instances.push(Instance {
            class: class.index(),
            row,
            parents: start as usize..end as usize,
        });
    }
    let parents =
        document.parent_ids.map(|ids| numbers(&ids, Int(end))).transpose()?.unwrap_or_default();
    let classes = document
        .classes
        .iter()
        .map(|class| body.columns(&class.columns, class.length, &BTreeMap::new(), warnings));
    Ok(Hierarchy { classes: classes.collect::<Result<_>>()?, instances, parents })
}

impl Hierarchy {
    /// Of equal names, the nearest ancestor's counts.
    pub(super) fn add_row(&self, feature_id: u32, properties: &mut Properties) {
        let (mut queue, mut seen) = (VecDeque::from([feature_id]), HashSet::from([feature_id]));
        while let Some(index) = queue.pop_front() {
            let Some(Instance { class, row, parents }) = self.instances.get(index as usize) else {
                continue;
            };
            add_row(&self.classes[*class], *row, properties);
            let parents = self.parents.get(parents.clone()).unwrap_or_default();
            queue.extend(
                parents.iter().map(|parent| parent.0).filter(|&parent| seen.insert(parent)),
            );
        }
    }
}
