/** The shop's changes to Kafka, through the connector. */
@NullMarked
package io.typedcdc.sample.connect;

import org.jspecify.annotations.NullMarked;
