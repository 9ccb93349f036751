//! The module's exports are those of the core's `src/wasm/`.

use kubeplumb as _;
