package broken.api;

/** Stands for the rows. */
public class Table {}
