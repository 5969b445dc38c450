/** What the settings of all parts have in common. */
@NullMarked
package dev.tidemark.schemas.setting;

import org.jspecify.annotations.NullMarked;
