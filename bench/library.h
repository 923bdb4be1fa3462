#pragma once

namespace sheen::bench {

// A variant of the uber-shader through the C interface, and a cache hit from the command line, each beside its peers.
void reportLibrary(int runs);

}  // namespace sheen::bench
