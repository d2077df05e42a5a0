//! CGRE's relations, types and constraints: from files where there are any, else from the data.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use relata::Gazetteer;
use relata_eval::nearest;
use relata_export::parts::{Constraints, TypePairs, other_type, read_json, read_labels};

use super::options::CgreOptions;
use crate::data::Data;
use crate::tell;
use crate::weights::write_json;

pub const NA: usize = 0;

pub struct Labels {
    pub relations: Vec<String>,
    pub types: Vec<String>,
    pub constraints: Constraints,
    named_constraints: TypePairs,
}

impl Labels {
    /// Gives every entity in `data` one of the types.
    pub fn settle(options: &CgreOptions, data: &mut Data) -> Result<Self> {
        let gazetteer = options.gazetteer.as_ref().map(Gazetteer::open).transpose()?;
        let first = data.sources[0].path.clone();
        let file = |named: &Option<PathBuf>, usual| {
            let beside =
                if first.is_dir() { first.join(usual) } else { first.with_file_name(usual) };
            let path = named.clone().or_else(|| beside.is_file().then_some(beside));
            path.inspect(|path| tell(&format!("using {}", path.display())))
        };
        let used = data.relations.keys().map(String::as_str).collect();
        let relations = list(file(&options.rel2id, "rel2id.json"), "relation", "NA", used)?;
        ensure!(
            !data.relations.contains_key(&relations[NA]),
            "relation 0 must be NA, and not {:?}",
            relations[NA]
        );
        let in_dev = data
            .dev
            .iter()
            .flatten()
            .flat_map(|example| &example.entities)
            .filter_map(|e| e.kind.as_ref());
        let used = data
            .types
            .iter()
            .chain(in_dev)
            .map(String::as_str)
            .chain(gazetteer.iter().flat_map(Gazetteer::types));
        let types = list(file(&options.type2id, "type2id.json"), "type", "NONE", used.collect())?;
        fill_types(data, gazetteer.as_ref(), &types)?;
        for example in data.dev.iter_mut().flatten() {
            example.facts.retain(|fact| relations.contains(&fact.relation));
        }

        let given = (!options.induce_constraints)
            .then(|| file(&options.constraint_graph, "constraint_graph.json"));
        let named_constraints = match given.flatten() {
            Some(path) => read_json(&path)?,
            None => induce(data),
        };
        let constraints = Constraints::new(&named_constraints, &types, &relations)
            .context("the constraint graph")?;
        Ok(Self { relations, types, constraints, named_constraints })
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        for (file, labels) in [("rel2id.json", &self.relations), ("type2id.json", &self.types)] {
            write_json(&folder.join(file), &labels.iter().zip(0..).collect::<BTreeMap<_, u32>>())?;
        }
        write_json(&folder.join("constraint_graph.json"), &self.named_constraints)
    }
}

/// The file's labels, which must include all that are `used`; or else `first` and those.
fn list(
    file: Option<PathBuf>,
    what: &str,
    first: &str,
    used: BTreeSet<&str>,
) -> Result<Vec<String>> {
    let Some(path) = file else {
        let rest = used.into_iter().filter(|&name| name != first);
        return Ok([first].into_iter().chain(rest).map(str::to_owned).collect());
    };
    let labels = read_labels(&path)?;
    if let Some(name) = used.iter().find(|&name| !labels.iter().any(|label| label == name)) {
        let instead =
            nearest(name, &labels).map_or("does not".to_owned(), |near| format!("has {near:?}"));
        bail!("the data has the {what} {name:?}, but {} {instead}", path.display());
    }
    Ok(labels)
}

fn fill_types(data: &mut Data, gazetteer: Option<&Gazetteer>, types: &[String]) -> Result<()> {
    let (other, mut counts) = (other_type(types).map(|kind| types[kind].as_str()), [0, 0]);
    for example in data.sources.iter_mut().flat_map(|source| &mut source.examples) {
        for entity in example.entities.iter_mut().filter(|entity| entity.kind.is_none()) {
            let listed = gazetteer.and_then(|gazetteer| gazetteer.type_of(&entity.name));
            let kind = listed.or(other).with_context(|| {
                format!(
                    "{}: {:?} has no type, and there is no \"other\" type such as NONE",
                    example.source, entity.name
                )
            })?;
            entity.kind = Some(kind.to_owned());
            counts[usize::from(listed.is_none())] += 1;
        }
    }
    if let [listed, left] = counts
        && listed + left > 0
    {
        let other = other.unwrap_or_default();
        tell(&format!(
            "of the untyped entities, the gazetteer types {listed}, and {left} get the type {other}"
        ));
    }
    Ok(())
}

/// The type pairs that each relation has in the training data.
fn induce(data: &Data) -> TypePairs {
    let mut pairs = BTreeMap::<_, BTreeSet<_>>::new();
    for example in data.examples() {
        for fact in example.stated() {
            let types = [fact.subject, fact.object]
                .map(|entity| example.entities[entity].kind.clone().unwrap_or_default());
            pairs.entry(fact.relation.clone()).or_default().insert(types);
        }
    }
    tell(&format!("induced {} constraints", pairs.values().map(BTreeSet::len).sum::<usize>()));
    pairs.into_iter().map(|(relation, pairs)| (relation, pairs.into_iter().collect())).collect()
}
