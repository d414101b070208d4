/** MySQL and MariaDB as targets, through either one's JDBC driver. Not API. */
@NullMarked
package io.typedcdc.mysql;

import org.jspecify.annotations.NullMarked;
