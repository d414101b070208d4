/** What the first release left in databases and projects must go on working. See CONTRIBUTING.md. */
@NullMarked
package io.typedcdc.contract.released;

import org.jspecify.annotations.NullMarked;
