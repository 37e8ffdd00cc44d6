// A deep wattle_ram, in tiles of 1,024 words. Block memories are wide only while they are shallow,
// and this way the multiplexer that joins them is logic that synthesis counts.
module wattle_tiled_ram #(
    parameter WIDTH = 1,
    parameter DEPTH = 2048
) (
    input                      clk,
    input                      write,
    input  [$clog2(DEPTH)-1:0] write_at,
    input  [        WIDTH-1:0] write_data,
    input  [$clog2(DEPTH)-1:0] read_at,
    output [        WIDTH-1:0] read_data
);
  localparam BITS = $clog2(DEPTH);
  localparam TILE_BITS = BITS > 10 ? 10 : BITS - 1;
  localparam TILES = (DEPTH + (1 << TILE_BITS) - 1) >> TILE_BITS;

  wire [WIDTH-1:0] words[0:TILES-1];
  reg [BITS-1:TILE_BITS] chosen;

  always @(posedge clk) chosen <= read_at[BITS-1:TILE_BITS];
  assign read_data = words[chosen];

  genvar t;
  generate
    for (t = 0; t < TILES; t = t + 1) begin : tile
      localparam LEFT = DEPTH - (t << TILE_BITS);
      localparam OWN_BITS = LEFT > 1 << TILE_BITS ? TILE_BITS : LEFT > 1 ? $clog2(LEFT) : 1;

      wattle_ram #(.WIDTH(WIDTH), .DEPTH(LEFT > 1 << TILE_BITS ? 1 << TILE_BITS : LEFT > 1 ? LEFT : 2)) ram (
          .clk(clk), .write(write && write_at[BITS-1:TILE_BITS] == t),
          .write_at(write_at[OWN_BITS-1:0]), .write_data(write_data),
          .read_at(read_at[OWN_BITS-1:0]), .read_data(words[t]));
    end
  endgenerate
endmodule
