/** The Kafka Connect source connector. Its settings, records and offsets are its API; its classes are not. */
@NullMarked
package io.typedcdc.connect;

import org.jspecify.annotations.NullMarked;
