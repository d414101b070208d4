/** A broker and Connect workers as processes on loopback, for tests, the benchmark and the example. */
@NullMarked
package io.typedcdc.kafka;

import org.jspecify.annotations.NullMarked;
