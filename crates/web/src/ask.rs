//! Asks a query of an engine.

use snappick::{Filter, Picker, Query, Scene};
use wasm_bindgen::prelude::*;

use crate::{Result, World, heap};

/// The way to a GPU, for one query. A query without one is answered at once.
#[wasm_bindgen]
pub struct Route(
    #[cfg_attr(not(feature = "full"), expect(dead_code, reason = "there is no GPU engine"))]
    pub(crate) Picker,
);

impl World {
    /// Runs the query that `query` makes of the filter. The result is the answer itself, or by a route
    /// perhaps a promise.
    pub(crate) fn ask<Q: Query + 'static>(
        &self,
        route: Option<Route>,
        query: impl FnOnce(Filter) -> Q,
        to_js: impl FnOnce(&Scene, Q::Answer) -> JsValue + 'static,
    ) -> Result<JsValue> {
        let (view, query) = (self.view()?, || query(self.filter.clone()));
        match route {
            #[cfg(feature = "full")]
            Some(Route(picker)) => crate::gpu::request(&picker, &self.scene, view, &query(), to_js),
            _ => heap::attempt(|| {
                Ok(to_js(&self.scene, Picker::cpu().query_now(&self.scene, view, &query())?))
            }),
        }
    }
}
