// The mark of a private function that the command or the Python module calls in the shared library.
#pragma once

#define CSRFORGE_EXPORT [[gnu::visibility("default")]]
