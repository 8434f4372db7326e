//! Files and the models that come of them, which the slim module has not.

mod load;
mod models;
mod results;
mod stream;
