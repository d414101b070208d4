/** What a sync costs when its databases are far away. */
package io.typedcdc.contract.network;
