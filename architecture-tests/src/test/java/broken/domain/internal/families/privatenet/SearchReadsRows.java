package broken.domain.internal.families.privatenet;

import broken.api.Table;

/** Part of a private fit that goes round its curator. */
public class SearchReadsRows {
  Table rows;
}
