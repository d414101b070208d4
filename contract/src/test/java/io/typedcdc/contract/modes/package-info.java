/** What a replica can make of its rows: history, soft deletes, logs, masks, names and scopes. */
package io.typedcdc.contract.modes;
