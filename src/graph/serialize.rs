//! Conversion of a graph and a split to and from a [`StateDict`]. The keys are part of the
//! workspace format.

use itertools::Itertools;

use super::{Attribute, EvalEdges, Graph, GraphParts, HeldOutEdges, Labels, Pair, Split};
use crate::Result;
use crate::state_dict::{StateDict, create_corrupt_entry_error};

impl Graph {
    /// Inserts the graph into `state`, under keys that start with `graph.`.
    pub fn save_state<'a>(&'a self, state: &mut StateDict<'a>) {
        state.insert_borrowed("graph.edges", self.parts.edges.as_flattened());
        if let Some(weights) = &self.parts.weights {
            state.insert_borrowed("graph.weights", weights);
        }
        state.insert_json("graph.ids", &self.parts.ids);
        state.insert_json("graph.names", &self.parts.names);
        state.insert_json("graph.labels", &self.parts.labels);
        state.insert_json("graph.bipartition", &self.parts.bipartition);
        let columns = self.attributes().iter().map(|column| (column.name(), column.texts()));
        state.insert_json("graph.attributes", &columns.collect_vec());
        let comma_columns = self.attributes().iter().positions(Attribute::has_decimal_comma);
        state.insert_json("graph.decimal_comma_attributes", &comma_columns.collect_vec());
        state.insert_json("graph.feature_names", &self.parts.feature_names);
        if let Some(features) = &self.parts.features {
            state.insert_csr("graph.features", features);
        }
    }

    /// Reads the graph that [`Self::save_state`] stored.
    ///
    /// # Errors
    /// If an entry is missing or malformed, or [`Self::new`] rejects the graph.
    pub fn from_state_dict(state: &StateDict) -> Result<Self> {
        let columns: Vec<(String, Labels)> = state.get_json("graph.attributes")?;
        let comma_columns: Vec<usize> = state.get_json("graph.decimal_comma_attributes")?;
        let attributes = columns.into_iter().enumerate().map(|(index, (name, texts))| {
            Attribute::new(name, texts, comma_columns.contains(&index))
        });
        let parts = GraphParts {
            ids: state.get_json("graph.ids")?,
            names: state.get_json("graph.names")?,
            edges: load_pairs(state, "graph.edges")?,
            weights: state
                .contains_key("graph.weights")
                .then(|| state.get("graph.weights"))
                .transpose()?,
            features: state.get_csr("graph.features")?,
            feature_names: state.get_json("graph.feature_names")?,
            labels: state.get_json("graph.labels")?,
            bipartition: state.get_json("graph.bipartition")?,
            attributes: attributes.collect(),
        };
        Self::new(parts).map_err(|error| create_corrupt_entry_error("graph").with_source(error))
    }
}

fn load_pairs(state: &StateDict, key: &str) -> Result<Vec<Pair>> {
    bytemuck::try_cast_vec(state.get::<u32>(key)?).map_err(|_| create_corrupt_entry_error(key))
}

impl Split {
    /// Inserts the split into `state`, under keys that start with `split.`.
    pub fn save_state(&self, state: &mut StateDict) {
        let mut insert_pairs = |name: &str, pairs: &[Pair]| {
            state.insert(&format!("split.{name}"), &[pairs.len(), 2], pairs.as_flattened());
        };
        insert_pairs("train", &self.train);
        let held_out = self.held_out.as_ref().ok();
        let eval_sets = [
            ("validation", held_out.map(|sets| &sets.validation)),
            ("test", held_out.map(|sets| &sets.test)),
            ("train_eval", self.train_eval.as_ref()),
        ];
        for (name, eval_edges) in eval_sets {
            if let Some(EvalEdges { positives, negatives }) = eval_edges {
                insert_pairs(&format!("{name}.positives"), positives);
                insert_pairs(&format!("{name}.negatives"), negatives);
            }
        }
        state.insert_json("split.evaluation_skipped_reason", &self.held_out.as_ref().err());
    }

    /// Reads the split that [`Self::save_state`] stored.
    ///
    /// # Errors
    /// If a list is missing or empty, or has a pair that is not a candidate edge of `graph`.
    pub fn from_state_dict(state: &StateDict, graph: &Graph) -> Result<Self> {
        let load_list = |name: &str| {
            let pairs = load_pairs(state, &format!("split.{name}"))?;
            let is_valid = !pairs.is_empty()
                && pairs.iter().all(|&pair| graph.parts.is_valid_edge_list(&[pair]));
            if is_valid { Ok(pairs) } else { Err(create_corrupt_entry_error("split")) }
        };
        let load_eval_edges = |name: &str| -> Result<_> {
            let negatives = load_list(&format!("{name}.negatives"))?;
            Ok(EvalEdges { positives: load_list(&format!("{name}.positives"))?, negatives })
        };
        let has_train_eval = state.contains_key("split.train_eval.positives");
        let split = Self {
            train: load_list("train")?,
            train_eval: has_train_eval.then(|| load_eval_edges("train_eval")).transpose()?,
            held_out: match state.get_json("split.evaluation_skipped_reason")? {
                Some(reason) => Err(reason),
                None => Ok(HeldOutEdges {
                    validation: load_eval_edges("validation")?,
                    test: load_eval_edges("test")?,
                }),
            },
        };
        let is_valid = graph.parts.is_valid_edge_list(&split.train);
        if is_valid { Ok(split) } else { Err(create_corrupt_entry_error("split")) }
    }
}
