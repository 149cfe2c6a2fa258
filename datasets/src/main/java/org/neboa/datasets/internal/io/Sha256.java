package org.neboa.datasets.internal.io;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;
import org.neboa.api.Table;

/** Checksums, as hexadecimal text. */
public final class Sha256 {
  private Sha256() {}

  public static String of(byte[] bytes) {
    return DigestUtils.sha256Hex(bytes);
  }

  /** The checksum of a table's cells, row by row, as little-endian float64. */
  public static String of(Table table) {
    MessageDigest digest = DigestUtils.getSha256Digest();
    ByteBuffer row =
        ByteBuffer.allocate(table.width() * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int r = 0; r < table.rows(); r++) {
      row.asDoubleBuffer().put(table.row(r));
      digest.update(row.array());
    }
    return HexFormat.of().formatHex(digest.digest());
  }
}
