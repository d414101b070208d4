package io.typedcdc.internal.engine;

import io.typedcdc.internal.source.Source;

/** What an engine's tasks work with. */
record Parts(Engine.Settings settings, Source source, Progress progress, Clock clock) {}
