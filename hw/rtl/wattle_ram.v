// A synchronous memory with one write port and one read port. What a read gives in the cycle of a
// write to the same address is never used.
module wattle_ram #(
    parameter WIDTH = 1,
    parameter DEPTH = 2
) (
    input                          clk,
    input                          write,
    input      [$clog2(DEPTH)-1:0] write_at,
    input      [        WIDTH-1:0] write_data,
    input      [$clog2(DEPTH)-1:0] read_at,
    output reg [        WIDTH-1:0] read_data
);
  reg [WIDTH-1:0] cells[0:DEPTH-1];

  always @(posedge clk) begin
    if (write) cells[write_at] <= write_data;
    read_data <= cells[read_at];
  end
endmodule
